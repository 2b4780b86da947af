package dev.landfall.jobs;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.engine.report.SyncReport;
import dev.landfall.engine.report.TableProgress;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Function;
import java.util.function.Supplier;

/** A job that {@link JobService#start} has started. Thread-safe. */
public final class JobRun {
    private final FutureTask<SyncReport> result;
    private final Thread thread;
    private volatile Supplier<List<TableProgress>> progress = List::of;
    private Runnable stopSync = () -> {};
    private volatile boolean stopped;

    private JobRun(Function<JobRun, SyncReport> work) {
        this.result = new FutureTask<>(() -> work.apply(this));
        this.thread = new Thread(result, "job");
    }

    static JobRun start(Function<JobRun, SyncReport> work) {
        JobRun job = new JobRun(work);
        job.thread.start();
        return job;
    }

    /** Waits for the job's end, and returns the sum of its syncs' reports. An interrupt is passed on to the job, and the wait goes on. */
    public SyncReport await() {
        boolean interrupted = false;
        try {
            while (true) {
                try {
                    return result.get();
                } catch (InterruptedException e) {
                    interrupted = true;
                    thread.interrupt();
                } catch (ExecutionException e) {
                    throw LandfallException.from(requireNonNullElse(e.getCause(), e));
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Makes a sync the one that {@link #stop} and {@link #status} reach. If the job has been stopped already, so is the sync. */
    synchronized void attach(Runnable stop, Supplier<List<TableProgress>> itsProgress) {
        stopSync = stop;
        progress = itsProgress;
        if (stopped) {
            stop.run();
        }
    }

    synchronized void stop() {
        stopped = true;
        stopSync.run();
    }

    boolean isStopped() {
        return stopped;
    }

    JobStatus status() {
        JobStatus.State state =
                result.isDone() ? JobStatus.State.ENDED : stopped ? JobStatus.State.STOPPING : JobStatus.State.RUNNING;
        return new JobStatus(state, progress.get());
    }
}
