package dev.varve.importworker.staging;

import com.google.common.hash.HashCode;
import dev.varve.mapping.outcome.ErasedKeys;
import java.util.Map;
import org.jdbi.v3.core.Handle;

/** Reads {@code stg.forgotten}: the digest of each erased key, and the time up to which its rows are dropped. */
public final class ErasedKeyTable {
    private ErasedKeyTable() {}

    public static ErasedKeys read(Handle handle, int entity) {
        return new ErasedKeys(handle.select("SELECT digest, micros FROM stg.forgotten WHERE entity = ?", entity)
                .map((row, context) -> Map.entry(HashCode.fromBytes(row.getBytes("digest")), row.getLong("micros")))
                .collectToMap(Map.Entry::getKey, Map.Entry::getValue));
    }
}
