package dev.landfall.tablesync.flink;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.util.Channels;
import dev.landfall.engine.dispatch.SplitDispatcher;
import dev.landfall.engine.options.FlinkOptions;
import dev.landfall.engine.run.SyncRun;
import dev.landfall.tablesync.partition.RemoteSplitStep;
import dev.landfall.tablesync.partition.SplitPartitionHandler;
import dev.landfall.tablesync.partition.SplitPartitioner;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.repository.JobRepository;

/**
 * Copies the splits on a Flink cluster. It starts a Flink job with a worker for each channel, and each partition's step
 * then hands its split to those workers through the ledger.
 */
public final class FlinkPartitionHandler extends SplitPartitionHandler {
    private static final String JAR_VARIABLE = "LANDFALL_FLINK_JAR";

    private final FlinkCluster cluster;
    private @Nullable Path jar;

    public FlinkPartitionHandler(JobRepository repository, SyncRun run, SplitPartitioner partitioner) {
        super(repository, run, partitioner);
        this.cluster = new FlinkCluster(FlinkOptions.url(run.options()));
    }

    @Override
    public void checkReady() {
        if (jar == null) {
            cluster.check();
            jar = findJar();
        }
    }

    @Override
    protected void copy(List<Partition> partitions) {
        if (!run.isPlanned()) {
            return;
        }
        try {
            cancelAbandoned();
            if (!partitions.isEmpty()) {
                copyOnCluster(partitions);
            }
        } catch (LandfallException e) {
            if (e.kind() == LandfallException.Kind.TRANSIENT) {
                run.failCopies(e);
            } else {
                run.stop(e);
            }
            throw e;
        }
    }

    private void copyOnCluster(List<Partition> partitions) {
        SplitDispatcher dispatcher = new SplitDispatcher(
                run, partitions.stream().map(Partition::task).toList());
        try (FlinkJob job = new FlinkJob(run, cluster, dispatcher)) {
            job.submit(requireNonNull(jar));
            Channels.each(dispatcher.workers(), partitions, partition -> {
                if (!execute(
                        partition,
                        () -> RemoteSplitStep.create(
                                repository, partition.task(), partition.execution(), dispatcher))) {
                    dispatcher.passOver();
                }
            });
            if (run.isPlanned()) {
                job.finish();
            }
        }
    }

    /**
     * Cancels the jobs that dead runs have left on this cluster. Their workers can commit nothing, and normally leave when
     * they notice that, but a worker that is stuck would keep its slot.
     */
    private void cancelAbandoned() {
        for (String id : run.ledger().abandonedDispatches(run.id())) {
            cluster.cancel(id);
            run.ledger().dispatch(id).shutDown();
        }
    }

    private static Path findJar() {
        String named = System.getenv(JAR_VARIABLE);
        if (named == null) {
            throw LandfallException.usage(
                    "Set " + JAR_VARIABLE + " to the path of landfall-flink-job.jar, which is sent to the cluster.");
        }
        String own = FlinkPartitionHandler.class.getPackage().getImplementationVersion();
        try (JarFile jar = new JarFile(named)) {
            String version = requireNonNullElseGet(jar.getManifest(), Manifest::new)
                    .getMainAttributes()
                    .getValue("Implementation-Version");
            if (own != null && !own.equals(version)) {
                throw LandfallException.usage(
                        "%s is not the Flink job of Landfall %s. Set %s to the one that came with it."
                                .formatted(named, own, JAR_VARIABLE));
            }
            return Path.of(named);
        } catch (IOException e) {
            throw LandfallException.usage(
                    named + " cannot be read. In a checkout, build it: mvn -DskipTests -pl apps/flink-job -am package");
        }
    }
}
