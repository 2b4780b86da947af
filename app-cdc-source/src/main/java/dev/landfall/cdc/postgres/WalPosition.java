package dev.landfall.cdc.postgres;

import tools.jackson.databind.json.JsonMapper;

/**
 * A position in PostgreSQL's log.
 *
 * @param lsn the end of the last transaction that was handled whole, or 0 while the slot is still to be created
 * @param steps how many changes of the next transaction have been handled too
 */
record WalPosition(String slot, String publication, long lsn, long steps) {
    static WalPosition parse(String json) {
        return JsonMapper.shared().readValue(json, WalPosition.class);
    }

    String toJson() {
        return JsonMapper.shared().writeValueAsString(this);
    }

    WalPosition at(long newLsn, long newSteps) {
        return new WalPosition(slot, publication, newLsn, newSteps);
    }
}
