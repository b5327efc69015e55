package dev.tidemark.cli;

import static org.apache.kafka.common.acl.AclOperation.READ;
import static org.apache.kafka.common.acl.AclOperation.WRITE;
import static org.apache.kafka.common.resource.PatternType.LITERAL;
import static org.apache.kafka.common.resource.PatternType.PREFIXED;
import static org.apache.kafka.common.resource.ResourceType.GROUP;
import static org.apache.kafka.common.resource.ResourceType.TOPIC;
import static org.apache.kafka.common.resource.ResourceType.TRANSACTIONAL_ID;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.cli.kafka.TopicAdmin;
import dev.tidemark.cli.local.LocalKafka;
import dev.tidemark.cli.server.DecisionArchive;
import dev.tidemark.operators.records.OutputTopic;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The permissions that the manual lists, on a broker with SASL and ACLs. */
@Tag("slow")
@Timeout(240)
class PermissionsTest {
  private static final String MODULE =
      "org.apache.kafka.common.security.plain.PlainLoginModule required ";
  private static LocalKafka kafka;
  @TempDir Path folder;

  @BeforeAll
  static void start() throws Exception {
    kafka =
        new LocalKafka(
            Map.of(
                "listener.security.protocol.map",
                "CLIENT:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT",
                "sasl.enabled.mechanisms",
                "PLAIN",
                "sasl.mechanism.inter.broker.protocol",
                "PLAIN",
                "listener.name.client.plain.sasl.jaas.config",
                MODULE
                    + "username=admin password=word user_admin=word user_job=word user_serve=word;",
                "authorizer.class.name",
                "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
                "super.users",
                "User:admin;User:ANONYMOUS"));
  }

  @AfterAll
  static void stop() throws IOException {
    kafka.close();
  }

  private static String login(String user) {
    return MODULE + "username=" + user + " password=word;";
  }

  private static AclBinding allow(
      String user, AclOperation operation, ResourceType type, String name, PatternType pattern) {
    return new AclBinding(
        new ResourcePattern(type, name, pattern),
        new AccessControlEntry("User:" + user, "*", operation, AclPermissionType.ALLOW));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theListedOnesSufficeAndTheOptionalOnesOnlyWarn(boolean withOptional) throws Exception {
    try (KafkaFixture fixture =
            new KafkaFixture(
                kafka.address(),
                1,
                Map.of(
                    "parallelism",
                    "1",
                    "kafka.security.protocol",
                    "SASL_PLAINTEXT",
                    "kafka.sasl.mechanism",
                    "PLAIN",
                    "kafka.sasl.jaas.config",
                    login("admin")));
        Admin admin = Admin.create(new HashMap<>(fixture.settings().kafka()))) {
      String name = fixture.values.get("name");
      List<AclBinding> acls =
          new ArrayList<>(
              List.of(
                  allow("job", READ, TOPIC, fixture.input, LITERAL),
                  allow("job", READ, GROUP, name, LITERAL),
                  allow("job", WRITE, TRANSACTIONAL_ID, name + "-", PREFIXED)));
      for (String topic : TopicAdmin.outputs(fixture.settings())) {
        acls.addAll(
            List.of(
                allow("job", WRITE, TOPIC, topic, LITERAL),
                allow("serve", READ, TOPIC, topic, LITERAL)));
        if (withOptional) {
          acls.addAll(
              List.of(
                  allow("job", READ, TOPIC, topic, LITERAL),
                  allow("job", READ, GROUP, name + ".running", LITERAL)));
        }
      }
      admin.createAcls(acls).all().get();
      fixture.send(CliRun.fleet(10), 1);

      try (ChildJvm run =
          ChildJvm.tidemark(
              folder,
              "run",
              "--config",
              fixture.config(folder),
              "--set",
              "kafka.sasl.jaas.config=" + login("job"))) {
        fixture.awaitRecords(OutputTopic.DECISIONS, 32);
        assertThat(run.stop()).as(run.log()).isZero();
        assertThat(Stream.of("won't be refused", "To reuse them").map(run.log()::contains))
            .as(run.log())
            .containsOnly(!withOptional);
        assertThat(run.log()).doesNotContain("warning");
      }
      fixture.values.put("kafka.sasl.jaas.config", login("serve"));
      assertThat(new DecisionArchive(fixture.settings()).find("web", CliRun.START)).isPresent();
    }
  }
}
