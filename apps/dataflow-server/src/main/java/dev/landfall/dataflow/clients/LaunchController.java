package dev.landfall.dataflow.clients;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.landfall.dataflow.access.Refusal;
import dev.landfall.dataflow.launch.LaunchArguments;
import dev.landfall.dataflow.launch.LaunchProperties;
import org.springframework.cloud.dataflow.core.LaunchResponse;
import org.springframework.cloud.dataflow.rest.resource.LaunchResponseResource;
import org.springframework.cloud.dataflow.server.controller.TaskExecutionController;
import org.springframework.cloud.dataflow.server.service.SchedulerService;
import org.springframework.cloud.dataflow.server.service.TaskExecutionService;
import org.springframework.hateoas.server.mvc.WebMvcLinkBuilder;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/**
 * Takes over the requests that carry a launch's arguments and properties, so that Data Flow's parsers never see them.
 * Each mapping names one parameter more than Data Flow's, which puts it ahead. {@link ClientParameters} supplies it.
 */
@RestController
class LaunchController {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final TaskExecutionService executions;
    private final SchedulerService schedules;

    LaunchController(TaskExecutionService executions, SchedulerService schedules) {
        this.executions = executions;
        this.schedules = schedules;
    }

    /** The dashboard and the shell launch any task here, where Data Flow launches only Boot 2 tasks. */
    @PostMapping(
            path = "/tasks/executions",
            params = {"name", "schemaTarget"})
    @ResponseStatus(HttpStatus.CREATED)
    long launchForId(
            @RequestParam("name") String name,
            @RequestParam(name = "properties", defaultValue = "") String properties,
            @RequestParam(name = "arguments", defaultValue = "") String arguments) {
        return launch(name, properties, arguments).getExecutionId();
    }

    @PostMapping(
            path = "/tasks/executions/launch",
            params = {"name", "schemaTarget"})
    @ResponseStatus(HttpStatus.CREATED)
    LaunchResponseResource launch(
            @RequestParam("name") String name,
            @RequestParam(name = "properties", defaultValue = "") String properties,
            @RequestParam(name = "arguments", defaultValue = "") String arguments) {
        LaunchResponse launched =
                executions.executeTask(name, LaunchProperties.split(properties), LaunchArguments.split(arguments));
        var reply = new LaunchResponseResource(launched.getExecutionId(), launched.getSchemaTarget());
        reply.add(WebMvcLinkBuilder.linkTo(WebMvcLinkBuilder.methodOn(TaskExecutionController.class)
                        .view(launched.getExecutionId(), launched.getSchemaTarget()))
                .withSelfRel());
        return reply;
    }

    @PostMapping(path = "/tasks/schedules", params = "schemaTarget")
    @ResponseStatus(HttpStatus.CREATED)
    void schedule(
            @RequestParam("scheduleName") String name,
            @RequestParam("taskDefinitionName") String task,
            @RequestParam("properties") String properties,
            @RequestParam(name = "arguments", defaultValue = "") String arguments) {
        schedules.schedule(
                name.strip(), task, LaunchProperties.split(properties), LaunchArguments.split(joined(arguments)));
    }

    /** The shell cuts a schedule's arguments at some of their spaces, and sends the pieces as a JSON array. */
    private static String joined(String arguments) {
        try {
            return arguments.startsWith("[") ? String.join(" ", JSON.readValue(arguments, String[].class)) : arguments;
        } catch (JsonProcessingException e) {
            throw new Refusal("Write each argument as --name=value.");
        }
    }
}
