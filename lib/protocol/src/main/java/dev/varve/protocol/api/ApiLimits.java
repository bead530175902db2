package dev.varve.protocol.api;

import dev.varve.model.error.Refusal;
import org.jspecify.annotations.Nullable;

/** How much the API takes in one request. The command checks the same limits before it sends anything. */
public final class ApiLimits {
    public static final long UPLOAD_BYTES = 10L << 30;

    /** The longest body of JSON or of a form. */
    public static final int BODY_BYTES = 16 << 20;

    public static final String BODY_TOO_LONG =
            "The request is past the limit of " + (BODY_BYTES >> 20) + " MB. Send it in smaller parts.";

    /** The most items in one answer of a list. */
    public static final int PAGE = 5000;

    private static final int USUAL_PAGE = 100;

    private ApiLimits() {}

    /** The page size for a request's {@code limit}: the default if there is none. Refuses one that is out of range. */
    public static int page(@Nullable Integer asked) {
        if (asked != null && (asked < 1 || asked > PAGE)) {
            throw new Refusal("The limit must be from 1 to " + PAGE + ", not " + asked + ".");
        }
        return asked == null ? USUAL_PAGE : asked;
    }

    public static void checkUpload(String name, long bytes) {
        if (bytes > UPLOAD_BYTES) {
            throw new Refusal(name + " is past the limit of " + (UPLOAD_BYTES >> 30)
                    + " GB for an upload. Compress it with gzip, or split it.");
        }
    }
}
