<!-- The shell prints its results and errors as log lines. This leaves out their dates and stack traces. -->
<configuration>
  <contextListener class="ch.qos.logback.classic.jul.LevelChangePropagator"/>
  <appender name="out" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%replace(%message){'^Command failed [\w.$]+:', 'Command failed:'}%n%nopex</pattern>
    </encoder>
  </appender>
  <logger name="org.springframework.cloud.dataflow.shell.DataflowJLineShellComponentSubclass" level="INFO"/>
  <logger name="org.springframework.cloud.dataflow.shell.DataflowJLineShellComponentSubclass.exceptions" level="OFF"/>
  <root level="WARN">
    <appender-ref ref="out"/>
  </root>
</configuration>
