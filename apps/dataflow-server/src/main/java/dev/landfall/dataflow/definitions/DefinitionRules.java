package dev.landfall.dataflow.definitions;

import dev.landfall.dataflow.access.Refusal;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.aspectj.lang.ProceedingJoinPoint;
import org.aspectj.lang.annotation.Around;
import org.aspectj.lang.annotation.Aspect;
import org.springframework.cloud.dataflow.core.StreamDefinition;
import org.springframework.cloud.dataflow.core.TaskDefinition;
import org.springframework.cloud.dataflow.core.dsl.ArgumentNode;
import org.springframework.cloud.dataflow.core.dsl.ParseException;
import org.springframework.cloud.dataflow.server.controller.support.InvalidStreamDefinitionException;
import org.springframework.cloud.dataflow.server.repository.StreamDefinitionRepository;
import org.springframework.cloud.dataflow.server.repository.TaskDefinitionRepository;
import org.springframework.context.annotation.Lazy;
import org.springframework.stereotype.Component;

/**
 * Refuses a definition that would not run as it reads. Creating one that exists word for word succeeds, so that a file
 * of definitions can be run again.
 */
@Aspect
@Component
class DefinitionRules {
    private final TaskDefinitionRepository tasks;
    private final StreamDefinitionRepository streams;

    DefinitionRules(@Lazy TaskDefinitionRepository tasks, @Lazy StreamDefinitionRepository streams) {
        this.tasks = tasks;
        this.streams = streams;
    }

    @Around("execution(* org.springframework.cloud.dataflow.server.service.TaskSaveService.saveTaskDefinition(..))"
            + " && args(task)")
    void createTask(ProceedingJoinPoint create, TaskDefinition task) throws Throwable {
        OneOffOptions.refuseIn("a definition", task.getDslText());
        DefinedApp.ofTask(task.getName(), task.getDslText()).forEach(DefinitionRules::refuseRepeats);
        if (tasks.findById(task.getName())
                .filter(known -> known.getDslText().equals(task.getDslText()))
                .isEmpty()) {
            create.proceed();
        }
    }

    @Around("execution(* org.springframework.cloud.dataflow.server.service.StreamService.createStream(..))"
            + " && args(name, dsl, *, deploy, *)")
    Object createStream(ProceedingJoinPoint create, String name, String dsl, boolean deploy) throws Throwable {
        Optional<StreamDefinition> same =
                streams.findById(name).filter(known -> dsl.equals(known.getOriginalDslText()));
        try {
            DefinedApp.ofStream(name, dsl).forEach(DefinitionRules::refuseRepeats);
        } catch (ParseException e) {
            throw new InvalidStreamDefinitionException(e.getMessage());
        }
        return same.isPresent() && !deploy ? same.get() : create.proceed();
    }

    private static void refuseRepeats(DefinedApp app) {
        Set<String> names = new HashSet<>();
        for (ArgumentNode option : app.options()) {
            if (!names.add(option.getName())) {
                throw new Refusal(("--%1$s is given twice, and Data Flow would keep only the last. Write a list with"
                                + " commas, or number the further values: --%1$s=a --%1$s-2=b.")
                        .formatted(option.getName()));
            }
        }
    }
}
