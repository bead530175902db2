package dev.varve.modelservice.http;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.databind.exc.ValueInstantiationException;
import dev.varve.expression.text.Suggestions;
import dev.varve.model.json.Json;
import dev.varve.platform.failure.Failures;
import dev.varve.protocol.api.ApiLimits;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import jakarta.ws.rs.BadRequestException;
import jakarta.ws.rs.ClientErrorException;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.ext.Provider;
import jakarta.ws.rs.ext.ReaderInterceptor;
import jakarta.ws.rs.ext.ReaderInterceptorContext;
import java.io.IOException;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.commons.lang3.exception.ExceptionUtils;

/**
 * Reads JSON requests strictly, and says what is wrong with one. An unknown field is an error: a misspelt {@code
 * dry_run} must not start a real run.
 */
@Provider
public class JsonBodies implements ReaderInterceptor {
    private static final int MOST_LEVELS = 20;

    /** Short values take many times their length on the heap. */
    private static final int MOST_TOKENS = 1_000_000;

    private static final ObjectMapper MAPPER = strictMapper();

    @Produces
    @Singleton
    static ObjectMapper mapper() {
        return MAPPER;
    }

    /** Reads JSON from a form's field by the same rules. */
    public static <T> T read(String json, Class<T> type) {
        try {
            return MAPPER.readValue(json, type);
        } catch (JacksonException e) {
            throw unreadable(e);
        }
    }

    private static ObjectMapper strictMapper() {
        ObjectMapper mapper = Json.MAPPER.copy().enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);
        mapper.getFactory()
                .setStreamReadConstraints(StreamReadConstraints.builder()
                        .maxDocumentLength(ApiLimits.BODY_BYTES)
                        .maxNestingDepth(MOST_LEVELS)
                        .maxTokenCount(MOST_TOKENS)
                        .build());
        return mapper;
    }

    @Override
    public Object aroundReadFrom(ReaderInterceptorContext context) throws IOException {
        try {
            Object body = context.proceed();
            if (body == null) {
                throw new BadRequestException("The request needs a JSON object as its body.");
            }
            return body;
        } catch (JacksonException | WebApplicationException e) {
            JacksonException cause = ExceptionUtils.throwableOfType(e, JacksonException.class);
            if (cause == null) {
                throw e;
            }
            throw unreadable(cause);
        }
    }

    private static WebApplicationException unreadable(JacksonException e) {
        if (ExceptionUtils.indexOfType(e, StreamConstraintsException.class) >= 0) {
            return new ClientErrorException(
                    String.format(
                            Locale.ROOT,
                            "The request's JSON is past the limit of %d MB, of %,d names, values and brackets, or of"
                                    + " %d levels. Send it in smaller parts.",
                            ApiLimits.BODY_BYTES >> 20,
                            MOST_TOKENS,
                            MOST_LEVELS),
                    Response.Status.REQUEST_ENTITY_TOO_LARGE);
        }
        return new BadRequestException("The request's body can't be read: " + explain(e));
    }

    private static String explain(JacksonException e) {
        if (e instanceof UnrecognizedPropertyException unknown) {
            return "there is no field '" + path(unknown) + "'."
                    + Suggestions.didYouMean(
                            unknown.getPropertyName(),
                            unknown.getKnownPropertyIds().stream()
                                    .map(String::valueOf)
                                    .toList());
        }
        if (e instanceof ValueInstantiationException) {
            return (e.getCause() instanceof IllegalArgumentException
                            ? Failures.cause(e)
                            : "it holds a null where a value is needed")
                    + ".";
        }
        if (e instanceof MismatchedInputException mismatch) {
            return mismatch.getPath().isEmpty()
                    ? "it is no JSON object."
                    : "the field '" + path(mismatch) + "' has a value of the wrong kind.";
        }
        return e.getOriginalMessage();
    }

    private static String path(JsonMappingException e) {
        return e.getPath().stream()
                .map(step -> Objects.requireNonNullElse(step.getFieldName(), Integer.toString(step.getIndex())))
                .collect(Collectors.joining("."));
    }
}
