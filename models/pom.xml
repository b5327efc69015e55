<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.tidemark</groupId>
    <artifactId>tidemark</artifactId>
    <version>${revision}</version>
  </parent>

  <artifactId>tidemark-models</artifactId>
  <description>Forecasting, detection and planning, free of any framework.</description>

  <properties>
    <forkCount>2</forkCount>
    <!-- The other modules' tests run on the plain kernels. -->
    <test.options>--add-modules=jdk.incubator.vector</test.options>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.hipparchus</groupId>
      <artifactId>hipparchus-core</artifactId>
      <version>4.0.3</version>
    </dependency>
    <dependency>
      <groupId>org.hipparchus</groupId>
      <artifactId>hipparchus-stat</artifactId>
      <version>4.0.3</version>
    </dependency>
    <dependency>
      <groupId>org.hipparchus</groupId>
      <artifactId>hipparchus-clustering</artifactId>
      <version>4.0.3</version>
    </dependency>
    <dependency>
      <groupId>commons-io</groupId>
      <artifactId>commons-io</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-compile</id>
            <configuration>
              <excludes>
                <exclude>**/VectorKernels.java</exclude>
              </excludes>
            </configuration>
          </execution>
          <!-- Apart, since javac always warns of an incubating module, and can't read this one under -release. -->
          <execution>
            <id>vector-kernels</id>
            <goals>
              <goal>compile</goal>
            </goals>
            <configuration>
              <includes>
                <include>**/VectorKernels.java</include>
              </includes>
              <release combine.self="override"/>
              <source>17</source>
              <target>17</target>
              <failOnWarning>false</failOnWarning>
              <showWarnings>false</showWarnings>
              <compilerArgs>
                <arg>--add-modules=jdk.incubator.vector</arg>
                <arg>-XDcompilePolicy=simple</arg>
                <arg>--should-stop=ifError=FLOW</arg>
                <arg>${errorprone} ${nullaway}</arg>
              </compilerArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <!-- Later modules' tests use its fixtures. -->
          <execution>
            <goals>
              <goal>test-jar</goal>
            </goals>
            <configuration>
              <!-- Their builds look for it even when the tests are skipped. -->
              <skip>false</skip>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
