package dev.landfall.writer.postgres;

import dev.landfall.connector.schema.TablePath;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.ledger.jdbc.DdlScope;
import dev.landfall.writer.postgres.ViewBindings.Binding;
import dev.landfall.writer.postgres.ViewBindings.Name;
import dev.landfall.writer.postgres.ViewBindings.Part;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Makes each view read the live column or table of the name that the view was written with. A view follows a rename, as
 * is usual in PostgreSQL, until the source gives the old name to something else. That may be many transactions later.
 */
final class Rebinding {
    private static final Duration LOCK_TIMEOUT = Duration.ofSeconds(2);

    /** A view is to read the successor in place of the part that it is bound to. */
    record Switch(Binding binding, Part successor) {}

    private final Session session;
    private final DdlScope scope;
    private final ViewBindings bindings;

    Rebinding(Session session, DdlScope scope) {
        this.session = session;
        this.scope = scope;
        this.bindings = new ViewBindings(session);
    }

    /** See {@link dev.landfall.ledger.jdbc.DdlRunner}. */
    static void run(Session session, List<String> statements, DdlScope scope) {
        Rebinding rebinding = new Rebinding(session, scope);
        if (!statements.isEmpty()) {
            rebinding.runAndRecord(statements);
        }
        rebinding.apply();
    }

    /** Whether a view has followed a rename of this table or in it. */
    static boolean isPending(Session session, TablePath table) {
        return new ViewBindings(session)
                .all().stream()
                        .anyMatch(binding -> binding.part().name().table().equals(table));
    }

    private void runAndRecord(List<String> statements) {
        List<Part> before = bindings.parts(scope.tables());
        before.stream()
                .filter(part -> part.number() == 0 && !bindings.readers(part).isEmpty())
                .forEach(table -> lock(table.name().table()));
        statements.forEach(session::execute);
        Map<List<Long>, Part> after =
                bindings.parts(scope.tables()).stream().collect(Collectors.toMap(Rebinding::id, Function.identity()));
        for (Part was : before) {
            Part now = after.get(id(was));
            if (now != null && !isSameName(was.name(), now.name())) {
                bindings.readers(now)
                        .forEach(view ->
                                bindings.add(new Binding(view, now, was.name(), isLive(now) ? null : was.name())));
            }
        }
        bindings.removeVoid();
        bindings.all().stream()
                .filter(binding -> binding.written().equals(binding.part().name()))
                .forEach(bindings::remove);
    }

    private static List<Long> id(Part part) {
        return List.of(part.table(), (long) part.number());
    }

    /** A column keeps its name when its table gets another. */
    private static boolean isSameName(Name one, Name other) {
        return one.column() == null ? one.equals(other) : Objects.equals(one.column(), other.column());
    }

    private void lock(TablePath table) {
        Locks.forAlteration(session, table, Views.lockable(session, table), LOCK_TIMEOUT);
    }

    /** Rebuilds the views whose names have been taken again. Fails, naming the view, if one cannot be rebuilt. */
    void apply() {
        List<Switch> switches = new ArrayList<>();
        List<Binding> all = bindings.all();
        all.stream()
                .collect(Collectors.groupingBy(Binding::view))
                .values()
                .forEach(ofView -> switches.addAll(switches(ofView)));
        if (switches.isEmpty()) {
            return;
        }
        switches.stream()
                .map(each -> each.binding().part().name().table())
                .distinct()
                .forEach(this::lock);
        // A view that comes to read one column under two names has one binding to it from then on.
        all.stream()
                .filter(binding -> switches.stream()
                        .anyMatch(each -> each.binding().equals(binding) || isBoundToSuccessor(binding, each)))
                .forEach(bindings::remove);
        for (Switch each : switches) {
            Binding binding = each.binding();
            if (!isSameName(binding.written(), each.successor().name())) {
                bindings.add(new Binding(binding.view(), each.successor(), binding.written(), null));
            }
        }
        new ViewSwitching(session, switches).apply();
    }

    /** For the bindings of one view. */
    private List<Switch> switches(List<Binding> ofView) {
        List<Switch> tables = ready(
                ofView,
                binding -> binding.part().number() == 0 && isInScope(binding)
                        ? successor(binding, names(binding))
                        : Optional.empty());
        Map<TablePath, TablePath> replaced = tables.stream()
                .collect(Collectors.toMap(
                        each -> each.binding().part().name().table(),
                        each -> each.successor().name().table()));
        List<Switch> columns = ready(ofView, binding -> {
            TablePath table = binding.part().name().table();
            return binding.part().number() != 0 && (isInScope(binding) || replaced.containsKey(table))
                    ? successor(
                            binding,
                            names(binding).map(name -> new Name(replaced.getOrDefault(table, table), name.column())))
                    : Optional.empty();
        });
        return Stream.concat(tables.stream(), columns.stream()).toList();
    }

    /**
     * Leaves out a switch from one live part to another that the view reads too, as in the middle of a swap of names.
     * The view could not tell the two apart afterwards.
     */
    private List<Switch> ready(List<Binding> ofView, Function<Binding, Optional<Switch>> finder) {
        List<Switch> ready =
                ofView.stream().map(finder).flatMap(Optional::stream).collect(Collectors.toCollection(ArrayList::new));
        for (boolean shrinking = true; shrinking; ) {
            List<Binding> switching = ready.stream().map(Switch::binding).toList();
            shrinking = ready.removeIf(each -> isLive(each.binding().part())
                    && ofView.stream()
                            .anyMatch(other -> isBoundToSuccessor(other, each) && !switching.contains(other)));
        }
        return ready;
    }

    private static boolean isBoundToSuccessor(Binding binding, Switch change) {
        return binding.view() == change.binding().view() && binding.part().equals(change.successor());
    }

    /** The names whose new holder the view should read, best first. */
    private static Stream<Name> names(Binding binding) {
        return Stream.concat(Stream.of(binding.written()), Stream.ofNullable(binding.dropped()));
    }

    private boolean isInScope(Binding binding) {
        return Stream.concat(names(binding), Stream.of(binding.part().name()))
                .anyMatch(name -> scope.tables().contains(name.table()));
    }

    private Optional<Switch> successor(Binding binding, Stream<Name> names) {
        return names.flatMap(name -> bindings.parts(List.of(name.table())).stream()
                        .filter(part -> part.name().equals(name)))
                .filter(part -> !part.equals(binding.part()))
                .findFirst()
                .map(part -> new Switch(binding, part));
    }

    private boolean isLive(Part part) {
        return scope.isLive(part.name().table(), part.name().column());
    }
}
