<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.landfall</groupId>
    <artifactId>landfall</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>landfall-contract-tests</artifactId>
  <description>Tests of all connectors together: every source into every target, and the manual's plugins</description>

  <properties>
    <!-- The tests share their servers. -->
    <forkCount>1</forkCount>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.landfall</groupId>
      <artifactId>landfall-connector-tests</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.landfall</groupId>
      <artifactId>landfall-table-sync</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.landfall</groupId>
      <artifactId>landfall-cdc-source</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.landfall</groupId>
      <artifactId>landfall-testkit-kafka</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.landfall</groupId>
      <artifactId>landfall-broker-source</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.h2database</groupId>
      <artifactId>h2</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.platform</groupId>
      <artifactId>junit-platform-launcher</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
