package dev.landfall.dataflow.launch;

import java.util.Map;
import java.util.Set;
import org.aspectj.lang.ProceedingJoinPoint;
import org.aspectj.lang.annotation.Around;
import org.aspectj.lang.annotation.Aspect;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.cloud.dataflow.core.TaskManifest;
import org.springframework.cloud.dataflow.schema.AppBootSchemaVersion;
import org.springframework.cloud.dataflow.schema.SchemaVersionTarget;
import org.springframework.cloud.dataflow.server.repository.DataflowTaskExecutionMetadataDao;
import org.springframework.cloud.dataflow.server.repository.DataflowTaskExecutionMetadataDaoContainer;
import org.springframework.cloud.dataflow.server.service.TaskJobService;
import org.springframework.cloud.task.repository.TaskExecution;
import org.springframework.stereotype.Component;

/**
 * Data Flow gives each launch the properties of the definition's latest one. Here a launch has only its own, and a
 * restart has those of the execution that it restarts.
 */
@Aspect
@Component
class FreshLaunches implements SmartInitializingSingleton {
    private static final ThreadLocal<Long> RESTARTED_EXECUTION = new ThreadLocal<>();

    private final ObjectProvider<DataflowTaskExecutionMetadataDaoContainer> manifests;

    FreshLaunches(ObjectProvider<DataflowTaskExecutionMetadataDaoContainer> manifests) {
        this.manifests = manifests;
    }

    @Override
    public void afterSingletonsInstantiated() {
        DataflowTaskExecutionMetadataDaoContainer container = manifests.getObject();
        for (AppBootSchemaVersion version : AppBootSchemaVersion.values()) {
            String schema = SchemaVersionTarget.createDefault(version).getName();
            container.add(schema, new Manifests(container.get(schema)));
        }
    }

    @Around("execution(* org.springframework.cloud.dataflow.server.service.TaskJobService.restartJobExecution(..))"
            + " && target(jobs) && args(jobExecution, schema)")
    void restart(ProceedingJoinPoint restart, TaskJobService jobs, long jobExecution, String schema) throws Throwable {
        RESTARTED_EXECUTION.set(jobs.getJobExecution(jobExecution, schema).getTaskId());
        try {
            restart.proceed();
        } finally {
            RESTARTED_EXECUTION.remove();
        }
    }

    private record Manifests(DataflowTaskExecutionMetadataDao stored) implements DataflowTaskExecutionMetadataDao {
        @Override
        public @Nullable TaskManifest getLatestManifest(String task) {
            Long restarted = RESTARTED_EXECUTION.get();
            return restarted == null ? null : stored.findManifestById(restarted);
        }

        @Override
        public void save(TaskExecution execution, TaskManifest manifest) {
            stored.save(execution, manifest);
        }

        @Override
        public TaskManifest findManifestById(Long id) {
            return stored.findManifestById(id);
        }

        @Override
        public Map<Long, TaskManifest> findManifestByIds(Set<Long> ids) {
            return stored.findManifestByIds(ids);
        }

        @Override
        public int deleteManifestsByTaskExecutionIds(Set<Long> ids) {
            return stored.deleteManifestsByTaskExecutionIds(ids);
        }
    }
}
