package dev.varve.mapping.evaluation;

import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.cbor.CBORFactory;
import com.fasterxml.jackson.dataformat.cbor.CBORGenerator;
import com.fasterxml.jackson.dataformat.cbor.databind.CBORMapper;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The format of requests to the expression worker and of its replies: one byte for the format's version, then CBOR. A
 * reply's record has the key of its request.
 */
public final class EvaluationWire {
    /** The largest request or reply. */
    public static final int MOST_BYTES = 16 << 20;

    private static final byte FORMAT = 1;

    private static final ObjectMapper CBOR = CBORMapper.builder(CBORFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxStringLength(MOST_BYTES)
                            .build())
                    .build())
            .enable(CBORGenerator.Feature.LENIENT_UTF_ENCODING)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build();

    private EvaluationWire() {}

    /**
     * After {@code expiresMillis}, in epoch time, a worker skips the request: its sender has given up or sent it again.
     */
    public record Request(long expiresMillis, Evaluation evaluation) {
        public Request {
            Objects.requireNonNull(evaluation.columns());
            Objects.requireNonNull(evaluation.steps());
        }
    }

    /** Has a result for each step, or null if they would not fit in a message. */
    public record Reply(@Nullable List<Evaluation.Result> results) {
        public static final Reply TOO_LARGE = new Reply(null);
    }

    /**
     * The reply to a request that the worker can't read. It is unreadable on purpose, so that the sender fails its job
     * instead of waiting.
     */
    public static byte[] notUnderstood() {
        return new byte[0];
    }

    public static byte[] write(Record message) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(1 << 16);
        bytes.write(FORMAT);
        try {
            CBOR.writeValue(bytes, message);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    public static <T extends Record> T read(byte[] bytes, Class<T> type) {
        if (bytes[0] != FORMAT) {
            throw new IllegalStateException("a batch has format " + bytes[0] + "; upgrade this service to read it");
        }
        try {
            return CBOR.readValue(bytes, 1, bytes.length - 1, type);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
