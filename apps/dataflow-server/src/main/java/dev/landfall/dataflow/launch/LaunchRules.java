package dev.landfall.dataflow.launch;

import dev.landfall.dataflow.access.Refusal;
import java.util.HashMap;
import java.util.Map;
import org.aspectj.lang.ProceedingJoinPoint;
import org.aspectj.lang.annotation.Around;
import org.aspectj.lang.annotation.Aspect;
import org.springframework.cloud.dataflow.core.TaskDefinition;
import org.springframework.cloud.dataflow.core.dsl.TaskAppNode;
import org.springframework.cloud.dataflow.core.dsl.TaskNode;
import org.springframework.cloud.dataflow.core.dsl.TaskParser;
import org.springframework.cloud.dataflow.server.repository.NoSuchTaskDefinitionException;
import org.springframework.cloud.dataflow.server.repository.TaskDefinitionRepository;
import org.springframework.context.annotation.Lazy;
import org.springframework.stereotype.Component;

/** Refuses, before anything is recorded, a launch that cannot run or that would run without one of its properties. */
@Aspect
@Component
public class LaunchRules {
    private static final String ANY_APP = "app.*.";

    private final TaskDefinitionRepository definitions;

    LaunchRules(@Lazy TaskDefinitionRepository definitions) {
        this.definitions = definitions;
    }

    @Around("execution(* org.springframework.cloud.dataflow.server.service.TaskExecutionService.executeTask(..))"
            + " && args(task, properties, *)")
    Object launch(ProceedingJoinPoint launch, String task, Map<String, String> properties) throws Throwable {
        Object[] arguments = launch.getArgs();
        arguments[1] = checked(task, properties);
        return launch.proceed(arguments);
    }

    /** The properties under the names by which Data Flow hands them to the task's app. It would drop any others. */
    public Map<String, String> checked(String task, Map<String, String> properties) {
        TaskDefinition definition =
                definitions.findById(task).orElseThrow(() -> new NoSuchTaskDefinitionException(task));
        TaskNode parsed = new TaskParser(task, definition.getDslText(), true, true).parse();
        if (parsed.isComposed()) {
            throw new Refusal(task + " is a composed task, and this server has no runner for those. Launch its parts"
                    + " one by one, or list the tables in a job file.");
        }
        TaskAppNode app = parsed.getTaskApp();
        String byName = "app." + app.getName() + ".";
        String byLabel =
                app.getLabel() == null ? byName : "app." + app.getLabel().stringValue() + ".";
        Map<String, String> named = new HashMap<>(properties);
        properties.forEach((key, value) -> {
            if (key.startsWith(ANY_APP)) {
                named.remove(key);
                named.putIfAbsent(byName + key.substring(ANY_APP.length()), value);
            } else if (key.startsWith("app.") && !key.startsWith(byName) && !key.startsWith(byLabel)) {
                throw new Refusal("The property %s would not reach the task. Write its options as %sNAME."
                        .formatted(key, byLabel));
            }
        });
        return named;
    }
}
