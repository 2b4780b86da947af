package dev.landfall.engine.dispatch;

import java.util.List;
import java.util.Map;
import tools.jackson.databind.json.JsonMapper;

/**
 * All that a cluster is given for its workers: the way to the ledger, and the sealed {@link JobSpec}.
 *
 * @param dispatch the dispatch's id
 * @param target the options that name the target and refer to its password
 */
record WorkerConfig(String dispatch, Map<String, List<String>> target, String jobSpec) {
    static WorkerConfig parse(String text) {
        return JsonMapper.shared().readValue(text, WorkerConfig.class);
    }

    String text() {
        return JsonMapper.shared().writeValueAsString(this);
    }
}
