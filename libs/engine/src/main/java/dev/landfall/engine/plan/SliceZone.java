package dev.landfall.engine.plan;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SourceOptions;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.TableModel;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.connector.source.SqlZone;
import dev.landfall.connector.target.Write;
import dev.landfall.connector.target.WritePlan;
import dev.landfall.engine.options.LoadOptions;
import java.util.Objects;

/**
 * Checks that a slice which both the source and the target evaluate has the same rows in both. An instant that is
 * stored in a column with no zone is a time in UTC there. The target would then delete rows of a neighbouring slice,
 * which the source does not send again.
 */
final class SliceZone {
    private SliceZone() {}

    static void check(Options options, WritePlan plan, TableSchema source, TableModel model, TableSchema staged) {
        SqlZone zone = plan.zone();
        if (zone == null
                || zone.local()
                || !(plan.write() instanceof Write.Replace replace)
                || !Objects.equals(
                        replace.slice(), options.get(SyncOptions.WHERE).orElse(null))) {
            return;
        }
        for (Column column : source.columns()) {
            String stored = model.columnNames().getOrDefault(column.name(), "");
            boolean losesZone = isInstant(column)
                    && staged.column(stored).filter(one -> !isInstant(one)).isPresent();
            if (losesZone && replace.sliceMentions(stored)) {
                throw LandfallException.usage(
                        "%1$s would select other rows in the target than in the source, which evaluates it in the zone %2$s, because the target's column %3$s has no zone and is in UTC. Convert the column in %1$s (with convert_tz on MySQL), and give the source's condition in %4$s. Or give %5$s UTC to evaluate both in UTC."
                                .formatted(
                                        LoadOptions.REPLACE_WHERE,
                                        zone.named(),
                                        stored,
                                        SyncOptions.WHERE,
                                        SourceOptions.ZONE));
            }
        }
    }

    private static boolean isInstant(Column column) {
        return column.type().kind() == TypeKind.INSTANT;
    }
}
