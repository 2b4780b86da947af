package dev.landfall.dataflow.schedule;

import dev.landfall.dataflow.access.Refusal;
import dev.landfall.dataflow.definitions.OneOffOptions;
import dev.landfall.dataflow.launch.LaunchRules;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.cloud.dataflow.audit.service.AuditRecordService;
import org.springframework.cloud.dataflow.core.AuditActionType;
import org.springframework.cloud.dataflow.core.AuditOperationType;
import org.springframework.cloud.dataflow.server.service.SchedulerService;
import org.springframework.cloud.deployer.spi.scheduler.ScheduleInfo;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.PageImpl;
import org.springframework.data.domain.Pageable;
import org.springframework.stereotype.Service;

/**
 * Creates, lists and removes schedules for the dashboard and the shell. Data Flow's own service would freeze a copy of
 * the definition into each; these keep what the user typed. There is one platform, so its name is ignored.
 */
@Service
class Schedules implements SchedulerService {
    private final ScheduleStore store;
    private final LaunchRules launches;
    private final AuditRecordService audit;

    Schedules(ScheduleStore store, LaunchRules launches, AuditRecordService audit) {
        this.store = store;
        this.launches = launches;
        this.audit = audit;
    }

    @Override
    public void schedule(String name, String task, Map<String, String> properties, List<String> arguments) {
        if (!name.matches("\\w[\\w-]{0,99}")) {
            throw new Refusal("A schedule's name is up to 100 letters, digits, hyphens and underscores.");
        }
        launches.checked(task, properties);
        Timing timing = Timing.of(properties);
        Map<String, String> forLaunches = new TreeMap<>(properties);
        forLaunches.keySet().removeAll(timing.properties().keySet());
        forLaunches.forEach(Schedules::checkProperty);

        Schedule schedule = new Schedule(name, task, timing, forLaunches, List.copyOf(arguments));
        schedule.refuseOneOffArguments();
        if (store.add(schedule, timing.nextAfter(Instant.now()))) {
            audit(
                    AuditActionType.CREATE,
                    name,
                    "Launch %s at %s (%s)".formatted(task, timing.expression(), timing.zone()));
        } else if (store.all().stream().noneMatch(entry -> entry.schedule().equals(schedule))) {
            throw new Refusal("Another schedule is named " + name + ". Destroy it first, or choose another name.");
        }
    }

    private static void checkProperty(String key, String value) {
        if (!key.matches("(app|deployer|version)\\..+")) {
            throw new Refusal(
                    "A schedule's property starts with scheduler., app., deployer. or version.; " + key + " does not.");
        }
        OneOffOptions.refuseIn("a schedule", key + "=" + value);
    }

    @Override
    public void unschedule(String name) {
        if (!store.remove(name)) {
            throw new Refusal("There is no schedule named " + name + ".");
        }
        audit(AuditActionType.DELETE, name, "Removed");
    }

    @Override
    public void unscheduleForTaskDefinition(String task) {
        list(task).forEach(schedule -> unschedule(schedule.getScheduleName()));
    }

    @Override
    public List<ScheduleInfo> list() {
        return store.all().stream().map(Schedules::describe).toList();
    }

    @Override
    public List<ScheduleInfo> list(String task) {
        return list().stream()
                .filter(schedule -> schedule.getTaskDefinitionName().equals(task))
                .toList();
    }

    @Override
    public @Nullable ScheduleInfo getSchedule(String name) {
        return list().stream()
                .filter(schedule -> schedule.getScheduleName().equals(name))
                .findFirst()
                .orElse(null);
    }

    private static ScheduleInfo describe(ScheduleStore.Entry entry) {
        Schedule schedule = entry.schedule();
        Map<String, String> shown = new TreeMap<>(schedule.properties());
        shown.putAll(schedule.timing().properties());
        // The name under which the dashboard looks for it.
        shown.put("spring.cloud." + Timing.EXPRESSION, shown.remove(Timing.EXPRESSION));
        shown.put("arguments", String.join(" ", schedule.arguments()));
        shown.put(
                "next",
                entry.nextDue()
                        .atZone(schedule.timing().zone())
                        .toOffsetDateTime()
                        .toString());
        shown.put("last", entry.lastOutcome());
        shown.put("skipped", Long.toString(entry.skipped()));
        ScheduleInfo info = new ScheduleInfo();
        info.setScheduleName(schedule.name());
        info.setTaskDefinitionName(schedule.task());
        info.setScheduleProperties(shown);
        return info;
    }

    private void audit(AuditActionType action, String name, String text) {
        audit.populateAndSaveAuditRecord(AuditOperationType.SCHEDULE, action, name, text, "default");
    }

    @Override
    public void schedule(
            String name, String task, Map<String, String> properties, List<String> arguments, String platform) {
        schedule(name, task, properties, arguments);
    }

    @Override
    public void unschedule(String name, String platform) {
        unschedule(name);
    }

    @Override
    public List<ScheduleInfo> list(Pageable page, String task, String platform) {
        return list(task);
    }

    @Override
    public Page<ScheduleInfo> list(Pageable page, String platform) {
        return list(page);
    }

    @Override
    public Page<ScheduleInfo> list(Pageable page) {
        return new PageImpl<>(list());
    }

    @Override
    public List<ScheduleInfo> list(String task, String platform) {
        return list(task);
    }

    @Override
    public List<ScheduleInfo> listForPlatform(String platform) {
        return list();
    }

    @Override
    public @Nullable ScheduleInfo getSchedule(String name, String platform) {
        return getSchedule(name);
    }
}
