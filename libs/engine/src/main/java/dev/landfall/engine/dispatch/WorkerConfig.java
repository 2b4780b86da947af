package dev.landfall.engine.dispatch;

import java.util.List;
import java.util.Map;
import tools.jackson.databind.json.JsonMapper;

/**
 * Everything that a cluster is given for its workers: how to reach the ledger, and the encrypted {@link JobSpec}.
 *
 * @param dispatch the id of the queue from which the workers take splits
 * @param target the options that name the target, and say where its password is
 */
record WorkerConfig(String dispatch, Map<String, List<String>> target, String jobSpec) {
    static WorkerConfig parse(String text) {
        return JsonMapper.shared().readValue(text, WorkerConfig.class);
    }

    String text() {
        return JsonMapper.shared().writeValueAsString(this);
    }
}
