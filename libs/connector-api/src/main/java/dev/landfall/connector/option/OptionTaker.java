package dev.landfall.connector.option;

import dev.landfall.connector.Connector;
import java.util.List;

/** A connector for a kind of source that has options of its own. */
public interface OptionTaker extends Connector {

    /** The options that its sources take, beyond those that every sync does. */
    @Override
    List<Option<?>> options();
}
