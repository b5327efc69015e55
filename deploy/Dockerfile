# One image for the job and for serve. From the root of a checkout:
#   mvn package -DskipTests && docker build -f deploy/Dockerfile -t tidemark:local .

# Unpacked in a stage of its own, so that the zip is not a layer of the image.
FROM busybox:1.37 AS archive
COPY cli/target/tidemark.zip /tmp/tidemark.zip
RUN unzip -q /tmp/tidemark.zip -d / \
 && mv /tidemark/tidemark-job.jar / \
 && chmod 755 /tidemark/scripts/tidemark

FROM flink:2.2.1-java17
USER root
# A new named volume takes the owner of the folder that it covers.
RUN install -d -o flink -g flink /var/lib/tidemark
COPY --from=archive /tidemark /opt/tidemark
COPY --from=archive /tidemark-job.jar /opt/flink/usrlib/tidemark-job.jar
USER flink
