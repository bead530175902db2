package dev.varve.importworker.capture.topic;

import dev.varve.importworker.capture.engine.ConnectJson;
import dev.varve.importworker.capture.state.CapturedTable;
import io.debezium.data.Envelope;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * Collects what a batch of events does to a table's living keys. In a table without a key, the whole row is the key.
 */
final class LivingKeyChanges {
    private final ConnectJson json;
    private final CapturedTable table;
    private final Map<String, Schema> added = new HashMap<>();
    private final Set<String> removed = new HashSet<>();
    private final boolean addsUpdated;
    private boolean truncated;

    /**
     * @param addsUpdated whether an updated key is stored again. That is needed during a snapshot, which may leave the
     *     key's row to the log, and for a table with row digests, since an update outdates the digest.
     */
    LivingKeyChanges(ConnectJson json, CapturedTable table, boolean addsUpdated) {
        this.table = table;
        this.json = json;
        this.addsUpdated = addsUpdated;
    }

    void note(SourceRecord record) {
        Struct change = (Struct) record.value();
        Struct key = (Struct) record.key();
        switch (Envelope.operationFor(record)) {
            case CREATE, READ -> add(key == null ? change.getStruct(Envelope.FieldName.AFTER) : key);
            case DELETE -> remove(key == null ? change.getStruct(Envelope.FieldName.BEFORE) : key);
            case UPDATE -> {
                // A change of the key itself comes as a delete and a create.
                Struct before = change.getStruct(Envelope.FieldName.BEFORE);
                if (key == null && before != null) {
                    remove(before);
                    add(change.getStruct(Envelope.FieldName.AFTER));
                } else if (key != null && addsUpdated) {
                    add(key);
                }
            }
            case TRUNCATE -> {
                truncated = true;
                added.clear();
            }
            case MESSAGE -> {}
        }
    }

    private void add(Struct key) {
        added.put(json.payload(key), key.schema());
    }

    private void remove(Struct key) {
        String payload = json.payload(key);
        added.remove(payload);
        removed.add(payload);
    }

    /** Removals go first, so a key that was deleted and then created stays. */
    void save(LivingKeyStore keys) {
        if (truncated) {
            keys.clear(table);
        }
        if (!removed.isEmpty()) {
            keys.remove(table, removed);
        }
        IdentityHashMap<Schema, List<String>> bySchema = new IdentityHashMap<>();
        added.forEach((payload, schema) ->
                bySchema.computeIfAbsent(schema, unused -> new ArrayList<>()).add(payload));
        bySchema.forEach((schema, payloads) -> keys.add(table, json.schema(schema), payloads));
    }
}
