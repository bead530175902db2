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
import dev.varve.core.api.Limits;
import dev.varve.core.message.Json;
import dev.varve.core.text.Suggestions;
import dev.varve.platform.work.Retry;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import jakarta.ws.rs.BadRequestException;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.ext.Provider;
import jakarta.ws.rs.ext.ReaderInterceptor;
import jakarta.ws.rs.ext.ReaderInterceptorContext;
import java.io.IOException;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Reads requests strictly: a misspelt {@code dry_run} must not start a real run. */
@Provider
public class JsonBodies implements ReaderInterceptor {
    @Produces
    @Singleton
    static ObjectMapper mapper() {
        ObjectMapper mapper = Json.MAPPER.copy().enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);
        mapper.getFactory()
                .setStreamReadConstraints(StreamReadConstraints.builder()
                        .maxDocumentLength(Limits.JSON_BYTES)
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
            throw new BadRequestException("The request's body can't be read: " + explain(cause));
        }
    }

    private static String explain(JacksonException e) {
        if (ExceptionUtils.indexOfType(e, StreamConstraintsException.class) >= 0) {
            return "it is past the limit of " + (Limits.JSON_BYTES >> 20) + " MB, or nested too deeply.";
        }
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
                            ? Retry.cause(e)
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
