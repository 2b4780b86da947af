package dev.landfall.engine.land;

import dev.landfall.core.row.RowCounts;
import dev.landfall.core.schema.TablePath;

/** Is told what a {@link Landing} does, from any thread. */
public interface LandingListener {
    /** The rows have committed. */
    void landed(TablePath target, RowCounts counts);

    /** Something that an operator should know. */
    void notice(String text);
}
