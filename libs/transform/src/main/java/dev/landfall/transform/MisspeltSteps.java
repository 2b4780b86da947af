package dev.landfall.transform;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Glob;
import dev.landfall.connector.name.Spelling;
import dev.landfall.connector.option.TransformOptions;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.formats.option.FormatOptions;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Finds the steps that may be misspelt, for a table that shows its columns only as its rows come. Each step is judged
 * by this table alone, so that the answer does not depend on which tables came first.
 */
public final class MisspeltSteps {
    private final TableSchema source;
    private final Pipeline pipeline;
    private final List<Step> steps;

    /** The steps are all of the job's, and the pipeline has those of this table. */
    MisspeltSteps(TableSchema source, Pipeline pipeline, List<Step> steps) {
        this.source = source;
        this.pipeline = pipeline;
        this.steps = steps;
    }

    /** Returns why no value of the table may be sent, if a mask or a hash may have missed its column. */
    public Optional<LandfallException> ofMasks() {
        return masks().flatMap(step -> step.isFor(source.path()) ? missed(step) : ofOtherTable(step))
                .findFirst();
    }

    /** Likewise for a delete that tells only its key, where any other column may well exist. */
    public Optional<LandfallException> ofMaskedKey() {
        return masks().flatMap(step -> !step.isFor(source.path())
                        ? ofOtherTable(step)
                        : resembles(step.column().name(), clearNames()) ? missed(step) : Stream.empty())
                .findFirst();
    }

    /**
     * Returns why no row may be accepted, if a missing column could cause a row to be dropped, kept or emptied by
     * mistake.
     *
     * @param needed tests whether an absent column has affected some row
     */
    public Optional<LandfallException> ofRows(Predicate<String> needed) {
        return Stream.of(
                        pipeline.expressions().absent().stream()
                                .filter(absent -> needed.test(absent.column()))
                                .map(absent -> noSuchColumn(
                                        absent.step(),
                                        absent.column(),
                                        absent.column() + " ?? null",
                                        "put that table's name and a colon before the step")),
                        Step.byName(steps).filter(Step.Match.class::isInstance).flatMap(this::missed),
                        steps.stream().filter(step -> !step.conceals()).flatMap(this::ofSimilarTable),
                        pipeline.unpicked().stream().flatMap(this::unselected))
                .flatMap(errors -> errors)
                .findFirst();
    }

    private Stream<Step.OfColumn> masks() {
        return Step.byName(steps).filter(Step::conceals);
    }

    private Stream<LandfallException> missed(Step.OfColumn step) {
        String name = step.column().name();
        return step.column().isPattern() || !pipeline.missed(step)
                ? Stream.empty()
                : Stream.of(noSuchColumn(step, name, name + "*", "write table." + name));
    }

    private LandfallException noSuchColumn(Step step, String name, String ifLater, String ifElsewhere) {
        List<String> names = pipeline.outputs().stream().map(Slot::name).toList();
        return step.text()
                .wrong(
                        "%s has no column %s so far, only: %s.%s If it may come later, write %s or list it in %s. If it is another table's, %s"
                                .formatted(
                                        source.path(),
                                        name,
                                        String.join(", ", names),
                                        Spelling.suggestion(name, names),
                                        ifLater,
                                        FormatOptions.MODEL,
                                        ifElsewhere));
    }

    private Stream<LandfallException> ofOtherTable(Step.OfColumn step) {
        String table = step.table();
        if (table == null || Glob.hasWildcard(table)) {
            return Stream.empty();
        } else if (clearNames().stream().anyMatch(step.column()::matches)) {
            return Stream.of(calledOtherwise(step));
        }
        boolean nested = pipeline.named(table.replaceFirst("\\..*", ""))
                .filter(slot -> slot.column().type().kind().isJsonOrNested() && !slot.isConcealed())
                .isPresent();
        return nested || pipeline.named(table + "." + step.column().name()).isPresent()
                ? Stream.of(step.text()
                        .wrong(
                                "a step takes whole columns of %s, and a name with a dot goes in double quotes. If it is for another table, write that as %s*"
                                        .formatted(source.path(), table)))
                : Stream.empty();
    }

    /** A step that hides nothing is suspected only if its table's name is nearly this table's. */
    private Stream<LandfallException> ofSimilarTable(Step step) {
        String table = step.table();
        return table != null
                        && !Glob.hasWildcard(table)
                        && !step.isFor(source.path())
                        && steps.stream().noneMatch(other -> other.table() != null && other.isFor(source.path()))
                        && resembles(
                                table,
                                List.of(source.path().name(), source.path().toString()))
                ? Stream.of(calledOtherwise(step))
                : Stream.empty();
    }

    private LandfallException calledOtherwise(Step step) {
        return step.text()
                .wrong("the table that it seems to mean is called %s. If it is for another table, write that as %s*"
                        .formatted(source.path(), step.table()));
    }

    /** Messages often lack a field, so only one that would be lost under a similar name counts. */
    private Stream<LandfallException> unselected(String name) {
        List<String> lost = source.columnNames().stream()
                .filter(column -> pipeline.outputs().stream()
                        .noneMatch(slot -> slot.inputs().contains(column)))
                .toList();
        return resembles(name, lost)
                ? Stream.of(LandfallException.usage(
                        "%s %s is no column of %s so far.%s If it may come later, list it in %s."
                                .formatted(
                                        TransformOptions.SELECT,
                                        name,
                                        source.path(),
                                        Spelling.suggestion(name, lost),
                                        FormatOptions.MODEL)))
                : Stream.empty();
    }

    /** Any two very short names are near each other. */
    private static boolean resembles(String typed, List<String> names) {
        return typed.length() > 2 && !Spelling.suggestion(typed, names).isEmpty();
    }

    private List<String> clearNames() {
        return pipeline.outputs().stream()
                .filter(slot -> !slot.isConcealed() && !slot.isControl())
                .map(Slot::name)
                .toList();
    }
}
