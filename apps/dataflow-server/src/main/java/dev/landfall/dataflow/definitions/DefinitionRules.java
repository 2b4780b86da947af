package dev.landfall.dataflow.definitions;

import java.util.Optional;
import org.aspectj.lang.ProceedingJoinPoint;
import org.aspectj.lang.annotation.Around;
import org.aspectj.lang.annotation.Aspect;
import org.springframework.cloud.dataflow.core.StreamDefinition;
import org.springframework.cloud.dataflow.core.TaskDefinition;
import org.springframework.cloud.dataflow.server.repository.StreamDefinitionRepository;
import org.springframework.cloud.dataflow.server.repository.TaskDefinitionRepository;
import org.springframework.context.annotation.Lazy;
import org.springframework.stereotype.Component;

/** Creating a definition that exists word for word succeeds, so that a file of definitions can be run again. */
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
        return same.isPresent() && !deploy ? same.get() : create.proceed();
    }
}
