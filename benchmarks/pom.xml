<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.shardwatch</groupId>
    <artifactId>shardwatch</artifactId>
    <version>0.4.0-SNAPSHOT</version>
  </parent>

  <artifactId>shardwatch-benchmarks</artifactId>
  <description>Measures alert quality and speed.</description>

  <dependencies>
    <dependency>
      <groupId>io.shardwatch</groupId>
      <artifactId>shardwatch-app</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.shardwatch</groupId>
      <artifactId>shardwatch-app</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <scope>compile</scope>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
    </dependency>
    <dependency>
      <groupId>org.testcontainers</groupId>
      <artifactId>testcontainers</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
