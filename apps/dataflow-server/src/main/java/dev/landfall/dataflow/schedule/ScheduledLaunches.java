package dev.landfall.dataflow.schedule;

import static java.time.format.DateTimeFormatter.ISO_OFFSET_DATE_TIME;

import dev.landfall.dataflow.launch.TaskProcesses;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import org.springframework.boot.availability.AvailabilityChangeEvent;
import org.springframework.boot.availability.ReadinessState;
import org.springframework.cloud.dataflow.audit.service.AuditRecordService;
import org.springframework.cloud.dataflow.core.AuditActionType;
import org.springframework.cloud.dataflow.core.AuditOperationType;
import org.springframework.cloud.dataflow.server.service.TaskExecutionService;
import org.springframework.context.event.EventListener;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** Launches what is due, and records what it did not launch. */
@Component
class ScheduledLaunches {
    /** A launch later than this was missed: the server was down, or the machine asleep. */
    private static final Duration GRACE = Duration.ofMinutes(1);

    private final ScheduleStore store;
    private final TaskProcesses processes;
    private final TaskExecutionService executions;
    private final AuditRecordService audit;
    private volatile boolean ready;

    ScheduledLaunches(
            ScheduleStore store, TaskProcesses processes, TaskExecutionService executions, AuditRecordService audit) {
        this.store = store;
        this.processes = processes;
        this.executions = executions;
        this.audit = audit;
    }

    /** The timer starts earlier than Data Flow can launch anything. */
    @EventListener
    void noteReadiness(AvailabilityChangeEvent<ReadinessState> change) {
        ready = change.getState() == ReadinessState.ACCEPTING_TRAFFIC;
    }

    @Scheduled(fixedDelay = 1000)
    void launchWhatIsDue() {
        if (!ready) {
            return;
        }
        Instant now = Instant.now();
        for (ScheduleStore.Entry entry : store.all()) {
            Timing timing = entry.schedule().timing();
            // Advancing comes first, so that a crash cannot launch one due time twice.
            if (!entry.nextDue().isAfter(now) && store.advance(entry, timing.nextAfter(now))) {
                Instant latest = timing.latest(entry.nextDue(), now);
                if (latest.isAfter(entry.nextDue())) {
                    skip(
                            entry.schedule(),
                            shown(entry.nextDue(), timing),
                            "the server was down, so nothing due before " + shown(latest, timing) + " was launched");
                }
                launchOrSkip(entry.schedule(), latest, now);
            }
        }
    }

    private static String shown(Instant due, Timing timing) {
        return ISO_OFFSET_DATE_TIME.format(due.atZone(timing.zone()));
    }

    private void launchOrSkip(Schedule schedule, Instant dueAt, Instant now) {
        String due = shown(dueAt, schedule.timing());
        if (!schedule.timing().catchesUp() && dueAt.plus(GRACE).isBefore(now)) {
            skip(schedule, due, "the server was down");
        } else if (processes.isRunning(schedule.task())) {
            skip(schedule, due, schedule.task() + " was still running");
        } else {
            launch(schedule, due);
        }
    }

    private void launch(Schedule schedule, String due) {
        List<String> arguments = new ArrayList<>(schedule.arguments());
        arguments.add("--landfall.schedule.name=" + schedule.name());
        arguments.add("--landfall.schedule.due=" + due);
        try {
            schedule.refuseOneOffArguments();
            long execution = executions
                    .executeTask(schedule.task(), new HashMap<>(schedule.properties()), arguments)
                    .getExecutionId();
            store.recordOutcome(schedule, "%s launched as execution %d".formatted(due, execution), false);
        } catch (RuntimeException e) {
            skip(schedule, due, "the launch failed: " + e.getMessage());
        }
    }

    private void skip(Schedule schedule, String due, String reason) {
        String outcome = due + " skipped: " + reason;
        store.recordOutcome(schedule, outcome, true);
        audit.populateAndSaveAuditRecord(
                AuditOperationType.SCHEDULE, AuditActionType.UPDATE, schedule.name(), outcome, "default");
    }
}
