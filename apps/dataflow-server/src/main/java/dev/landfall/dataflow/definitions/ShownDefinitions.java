package dev.landfall.dataflow.definitions;

import org.aspectj.lang.annotation.Around;
import org.aspectj.lang.annotation.Aspect;
import org.springframework.cloud.dataflow.aggregate.task.AggregateExecutionSupport;
import org.springframework.cloud.dataflow.aggregate.task.AggregateTaskExplorer;
import org.springframework.cloud.dataflow.core.StreamDefinition;
import org.springframework.cloud.dataflow.rest.resource.TaskDefinitionResource;
import org.springframework.cloud.dataflow.server.controller.assembler.DefaultTaskDefinitionAssembler;
import org.springframework.cloud.dataflow.server.controller.assembler.TaskDefinitionAssemblerProvider;
import org.springframework.cloud.dataflow.server.controller.support.TaskExecutionAwareTaskDefinition;
import org.springframework.cloud.dataflow.server.service.TaskExecutionService;
import org.springframework.cloud.dataflow.server.service.TaskJobService;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.stereotype.Component;

/**
 * Shows definitions as they were typed, because Clone and Export copy what is shown. Data Flow would mask values that
 * are no secrets, and write the others again with different quotes.
 */
@Aspect
@Component
class ShownDefinitions {
    private final SecretOptions secrets;

    ShownDefinitions(@Lazy SecretOptions secrets) {
        this.secrets = secrets;
    }

    @Around("execution(* org.springframework.cloud.dataflow.core.StreamDefinitionService.redactDsl(..))"
            + " && args(stream)")
    String showStream(StreamDefinition stream) {
        return secrets.masked(stream.getDslText(), DefinedApp.ofStream(stream.getName(), stream.getDslText()));
    }

    @Bean
    TaskDefinitionAssemblerProvider<TaskDefinitionResource> shownTasks(
            TaskExecutionService executions,
            TaskJobService jobs,
            AggregateTaskExplorer explorer,
            AggregateExecutionSupport support) {
        return manifest ->
                new DefaultTaskDefinitionAssembler<>(
                        executions, manifest, TaskDefinitionResource.class, jobs, explorer, support) {
                    @Override
                    public TaskDefinitionResource instantiateModel(TaskExecutionAwareTaskDefinition task) {
                        return withText(
                                super.instantiateModel(task),
                                task.getTaskDefinition().getDslText());
                    }
                };
    }

    private TaskDefinitionResource withText(TaskDefinitionResource task, String text) {
        TaskDefinitionResource shown = new TaskDefinitionResource(
                task.getName(), secrets.masked(text, DefinedApp.ofTask(task.getName(), text)), task.getDescription());
        shown.setComposed(task.isComposed());
        shown.setLastTaskExecution(task.getLastTaskExecution());
        return shown;
    }
}
