package dev.varve.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.model.json.Json;
import org.junit.jupiter.api.Test;

/** An import as earlier versions of Varve stored it. */
class ImportTest {
    @Test
    void keysThatAStoredModelLacksTakeTheirDefaults() {
        Import stored = Json.read("""
                {"id": 0, "stream_job": 0, "name": "live", "source": "erp", "from": "orders", "joins": [],
                 "mappings": {}, "omit": [], "mode": "merge", "clear": false, "distinct": false, "time": null,
                 "bad_rows": "fail", "deduplicate": null}""", Import.class);

        assertThat(stored).isEqualTo(Import.withDefaults("live", "erp", "orders"));
    }
}
