package dev.varve.protocol.message;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.model.json.Json;
import org.junit.jupiter.api.Test;

class LoadLogTest {
    @Test
    void aLogThatTheFirstReleaseLeftInItsOutboxIsALoadWithoutANumber() {
        LoadLog log = Json.read("""
                {"id": "customer-3", "job": 7, "entity": "customer", "batch": 3, "model_version": 1, "dry_run": false,
                 "started_at": "2026-01-01T00:00:00Z", "ended_at": "2026-01-01T00:00:01Z", "read": 2, "rejected": 0,
                 "inserted": 2, "updated": 0, "removed": 0, "repaired": 0, "unresolved": 0,
                 "removed_keys": [], "differences": [], "warnings": [], "format": 1}""", LoadLog.class);

        assertThat(log.kind()).isEqualTo(LoadLog.Kind.LOAD);
        assertThat(log.entityId()).isNull();
        assertThat(log.changeNumber()).isNull();
        assertThat(log.keyChanges()).isNull();
        assertThat(log.overlaps()).isEmpty();
    }
}
