package dev.landfall.dataflow.clients;

import org.springframework.cloud.dataflow.server.controller.TaskExecutionController;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** Launches any task at the address where Data Flow launches only Boot 2 tasks. */
@RestController
class LaunchController {
    private final TaskExecutionController executions;

    LaunchController(TaskExecutionController executions) {
        this.executions = executions;
    }

    /** Naming one parameter more, which {@link ClientParameters} supplies, puts this ahead of Data Flow's mapping. */
    @PostMapping(
            path = "/tasks/executions",
            params = {"name", "schemaTarget"})
    @ResponseStatus(HttpStatus.CREATED)
    long launch(
            @RequestParam("name") String name,
            @RequestParam(name = "properties", required = false) String properties,
            @RequestParam(name = "arguments", required = false) String arguments) {
        return executions.launchBoot3(name, properties, arguments).getExecutionId();
    }
}
