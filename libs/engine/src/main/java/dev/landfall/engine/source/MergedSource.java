package dev.landfall.engine.source;

import static java.util.function.Predicate.not;
import static java.util.stream.Collectors.joining;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Glob;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.source.Scan;
import dev.landfall.connector.source.Selection;
import dev.landfall.connector.source.ServerStamp;
import dev.landfall.connector.source.Source;
import dev.landfall.connector.source.SourceTable;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Presents several databases as one source, for {@code --shard}, and the tables that a {@code --merge} matches as one
 * table.
 */
final class MergedSource implements Source {
    private final List<Shard> shards;
    private final List<MergeRule> rules;
    private final List<Glob> excluded;
    private @Nullable Map<TablePath, List<Member>> groups;

    private record Member(
            Shard shard, SourceTable table, @Nullable MergeRule rule) {
        String label() {
            return shard.label(table.path());
        }
    }

    /** @param excluded tables that no rule takes, so that they stay listed under their own names and can be left out */
    MergedSource(List<Shard> shards, List<MergeRule> rules, List<String> excluded) {
        this.shards = shards;
        this.rules = rules;
        this.excluded = excluded.stream().map(Glob::of).toList();
    }

    @Override
    public String name() {
        return shards.get(0).source().name();
    }

    @Override
    public String identity() {
        return shards.stream().map(Shard::identity).sorted().collect(joining(" + "));
    }

    @Override
    public synchronized List<SourceTable> tables() {
        groups = null;
        return tables(groups());
    }

    /**
     * Lists the tables without failing for a rule that matches nothing. The merged table of such a rule is left out,
     * and so is any other table that now has its name.
     */
    List<SourceTable> remainingTables() {
        Set<String> gone = new HashSet<>();
        Map<TablePath, List<Member>> found =
                group(rule -> gone.add(rule.merged().name()));
        found.entrySet()
                .removeIf(group -> gone.contains(group.getKey().name())
                        && group.getValue().stream().allMatch(member -> member.rule() == null));
        return tables(found);
    }

    private static List<SourceTable> tables(Map<TablePath, List<Member>> groups) {
        return groups.entrySet().stream()
                .map(group -> new SourceTable(
                        group.getKey(),
                        Collections.min(group.getValue().stream()
                                .map(member -> member.table().kind())
                                .toList()),
                        group.getValue().stream()
                                .flatMap(member -> member.table().descendants().stream()
                                        .filter(not(Set.copyOf(member.table().apart())::contains)))
                                .distinct()
                                .toList(),
                        List.of()))
                .toList();
    }

    private synchronized Map<TablePath, List<Member>> groups() {
        if (groups == null) {
            groups = group(rule -> {
                throw LandfallException.usage(
                        "--merge %s matches no table that this user can see in %s.".formatted(rule.typed(), name()));
            });
        }
        return groups;
    }

    private Map<TablePath, List<Member>> group(Consumer<MergeRule> unmatched) {
        Map<Shard, List<SourceTable>> listed = new LinkedHashMap<>();
        shards.forEach(shard -> listed.put(shard, Part.naming(shard.label(), shard.source()::tables)));
        boolean schemas = listed.values().stream()
                .flatMap(List::stream)
                .anyMatch(table -> !table.path().schema().isEmpty());
        Set<MergeRule> unused = new LinkedHashSet<>(rules);
        Map<TablePath, List<Member>> found = new TreeMap<>();
        listed.forEach((shard, tables) -> {
            for (SourceTable table : tables) {
                String database = shard.source().name();
                List<MergeRule> matching = rules.stream()
                        .filter(rule -> table.kind() == SourceTable.Kind.TABLE
                                && rule.apply(database, table.path()).isPresent())
                        .toList();
                matching.forEach(unused::remove);
                MergeRule rule = isExcluded(database, table.path()) ? null : onlyRule(matching, table.path());
                TablePath path = rule == null
                        ? table.path()
                        : rule.apply(database, table.path()).orElseThrow();
                found.computeIfAbsent(
                                schemas && path.inDefaultSchema() ? new TablePath("public", path.name()) : path,
                                any -> new ArrayList<>())
                        .add(new Member(shard, table.without(descendant -> isMerged(database, descendant)), rule));
            }
        });
        unused.forEach(unmatched);
        found.forEach(MergedSource::requireFreeName);
        return found;
    }

    /**
     * The rows of such a table go to the merged table, so they are not also read with a table that it inherits from.
     */
    private boolean isMerged(String database, TablePath path) {
        return rules.stream().anyMatch(rule -> rule.apply(database, path).isPresent());
    }

    private boolean isExcluded(String database, TablePath path) {
        String qualified = (path.schema().isEmpty() ? database : path.schema()) + "." + path.name();
        return excluded.stream().anyMatch(glob -> glob.matches(path.name()) || glob.matches(qualified));
    }

    private static @Nullable MergeRule onlyRule(List<MergeRule> matching, TablePath table) {
        if (matching.stream().map(MergeRule::merged).distinct().count() > 1) {
            throw LandfallException.usage("%s matches --merge %s. Narrow the patterns so that it matches one."
                    .formatted(table, matching.stream().map(MergeRule::typed).collect(joining(" and --merge "))));
        }
        return matching.isEmpty() ? null : matching.get(0);
    }

    /**
     * Fails if a table that no rule matches has the merged table's name, since it has rows of its own. A view of that
     * name is ignored, because it is usually a view over the same shards.
     */
    private static void requireFreeName(TablePath path, List<Member> members) {
        if (members.stream().anyMatch(member -> member.rule() != null)) {
            members.removeIf(member -> member.table().kind() == SourceTable.Kind.VIEW);
            if (members.stream().anyMatch(member -> member.rule() == null)) {
                throw LandfallException.usage(
                        "The source has a table %s, which --merge does not match but would name its table after. Choose another name with --merge NAME=PATTERN, or take it in with --merge %s=%s."
                                .formatted(path, path.name(), path.name()));
            }
        }
    }

    @Override
    public Scan scan(SourceTable table, Selection selection, @Nullable String position) {
        List<Member> members = groups().get(table.path());
        if (members == null) {
            throw LandfallException.usage("The source has no table " + table.path() + ".");
        }
        Predicate<TablePath> apart =
                descendant -> !table.readsDescendants() || table.apart().contains(descendant);
        if (shards.size() == 1 && members.get(0).rule() == null) {
            return shards.get(0).source().scan(members.get(0).table().without(apart), selection);
        }
        List<Part> parts = members.stream()
                .sorted(Comparator.comparing(Member::label))
                .map(member -> new Part(
                        member.label(),
                        Part.naming(
                                member.label(),
                                () -> member.shard()
                                        .source()
                                        .scan(member.table().without(apart), selection))))
                .toList();
        List<String> notes = shards.stream()
                .filter(shard ->
                        members.stream().noneMatch(member -> member.shard().equals(shard)))
                .map(shard -> "The shard %s shows this login no part of %s.".formatted(shard.label(), table.path()))
                .toList();
        return new MergedScan(
                parts, MergedModel.of(table.path(), parts, !selection.key().isEmpty()), notes);
    }

    @Override
    public Optional<ServerStamp> stamp() {
        return shards.size() == 1 ? shards.get(0).source().stamp() : Optional.empty();
    }

    @Override
    public Optional<ZoneId> sqlZone() {
        return shards.get(0).source().sqlZone();
    }

    @Override
    public synchronized void release() {
        groups = null;
        shards.forEach(shard -> shard.source().release());
    }

    @Override
    public void close() {
        shards.forEach(shard -> shard.source().close());
    }
}
