package dev.landfall.dataflow.schedule;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.landfall.dataflow.definitions.OneOffOptions;
import dev.landfall.dataflow.launch.LaunchArguments;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;

/** What a user asked for: a task, when to launch it, and the launches' own properties and arguments. */
record Schedule(String name, String task, Timing timing, Map<String, String> properties, List<String> arguments) {
    private static final ObjectMapper JSON = new ObjectMapper().findAndRegisterModules();

    static Schedule parse(String json) {
        try {
            return JSON.readValue(json, Schedule.class);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    void refuseOneOffArguments() {
        arguments.forEach(argument -> OneOffOptions.refuseIn("a schedule", LaunchArguments.asOption(argument)));
    }

    String toJson() {
        try {
            return JSON.writeValueAsString(this);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
