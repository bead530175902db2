package dev.varve.importworker.spool;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.UUID;
import org.apache.commons.codec.digest.DigestUtils;

/** Makes the digest of a key or of a row's values: the first 128 bits of SHA-256. Not thread-safe. */
public final class Digester {
    private final MessageDigest sha256 = DigestUtils.getSha256Digest();

    public UUID of(byte[] bytes) {
        ByteBuffer hash = ByteBuffer.wrap(sha256.digest(bytes));
        return new UUID(hash.getLong(), hash.getLong());
    }
}
