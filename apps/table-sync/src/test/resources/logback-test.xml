<?xml version="1.0" encoding="UTF-8"?>
<!-- Batch logs a stack trace for each step that a test makes fail. -->
<configuration>
  <root level="off"/>
</configuration>
