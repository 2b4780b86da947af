package dev.landfall.tablesync.flink;

import static java.util.Objects.requireNonNullElseGet;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.engine.dispatch.SplitDispatcher;
import dev.landfall.engine.options.FlinkOptions;
import dev.landfall.engine.run.SplitTask;
import dev.landfall.engine.run.SyncRun;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarFile;
import java.util.jar.Manifest;

/** Has a Flink cluster copy a run's splits. */
public final class FlinkEngine {
    private static final String JAR_VARIABLE = "LANDFALL_FLINK_JAR";

    private final SyncRun run;
    private final FlinkCluster cluster;
    private final Path jar;

    /** Fails unless the cluster could run the job, so that nothing is locked or staged in vain. */
    public FlinkEngine(SyncRun run) {
        this.run = run;
        this.cluster = new FlinkCluster(FlinkOptions.url(run.options()));
        cluster.check();
        this.jar = jar();
    }

    private static Path jar() {
        String named = System.getenv(JAR_VARIABLE);
        if (named == null) {
            throw LandfallException.usage(
                    "Set " + JAR_VARIABLE + " to the path of landfall-flink-job.jar, which is sent to the cluster.");
        }
        String own = FlinkEngine.class.getPackage().getImplementationVersion();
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

    /**
     * Cancels the jobs that dead runs have left on this cluster. Their workers can commit nothing, and leave when they see
     * that; but one that is stuck would keep its slot.
     */
    public void cancelAbandoned() {
        for (String id : run.ledger().abandonedDispatches(run.id())) {
            cluster.cancel(id);
            run.ledger().dispatch(id).dismiss();
        }
    }

    /** Starts a job with a worker for each channel. */
    public FlinkJob start(List<SplitTask> splits) {
        FlinkJob job = new FlinkJob(run, cluster, new SplitDispatcher(run, splits));
        try {
            job.submit(jar);
            return job;
        } catch (RuntimeException e) {
            job.close();
            throw e;
        }
    }
}
