<configuration>
  <statusListener class="ch.qos.logback.core.status.NopStatusListener"/>
  <appender name="stderr" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <charset>UTF-8</charset>
      <pattern>%d{HH:mm:ss,UTC} %level %logger{0}: %msg%n</pattern>
    </encoder>
  </appender>
  <logger name="io.shardwatch" level="INFO">
    <appender-ref ref="stderr"/>
  </logger>
  <!-- Below WARN, these log resume tokens, which hold key values, and the connection's settings. -->
  <logger name="com.mongodb.kafka" level="WARN"/>
  <logger name="org.mongodb.driver" level="WARN"/>
  <logger name="org.apache.kafka.common.config" level="WARN"/>
  <!-- It warns at every rebalance that there are fewer instances than standbys allowed. -->
  <logger name="org.apache.kafka.streams.processor.internals.assignment.DefaultStandbyTaskAssignor" level="ERROR"/>
  <root level="WARN"/>
</configuration>
