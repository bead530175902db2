package dev.varve.modelservice.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.varve.protocol.api.ApiLimits;
import io.netty.handler.codec.http.QueryStringDecoder;
import jakarta.ws.rs.BadRequestException;
import jakarta.ws.rs.ClientErrorException;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.ext.MessageBodyReader;
import jakarta.ws.rs.ext.Provider;
import java.io.IOException;
import java.io.InputStream;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;
import org.apache.commons.lang3.StringUtils;

/** Lets a resource take a whole {@link Form}, since a page's fields depend on the model. */
@Provider
@Consumes(MediaType.APPLICATION_FORM_URLENCODED)
public class FormReader implements MessageBodyReader<Form> {
    /** Well above what the editor of an import sends for the most properties that an entity can have. */
    private static final int MOST_FIELDS = 10_000;

    @Override
    public boolean isReadable(Class<?> type, Type generic, Annotation[] annotations, MediaType media) {
        return type == Form.class;
    }

    @Override
    public Form readFrom(
            Class<Form> type,
            Type generic,
            Annotation[] annotations,
            MediaType media,
            MultivaluedMap<String, String> headers,
            InputStream body)
            throws IOException {
        byte[] bytes = body.readNBytes(ApiLimits.BODY_BYTES + 1);
        if (bytes.length > ApiLimits.BODY_BYTES) {
            throw new ClientErrorException(ApiLimits.BODY_TOO_LONG, Response.Status.REQUEST_ENTITY_TOO_LARGE);
        }
        String text = new String(bytes, UTF_8);
        // The decoder would silently drop the fields past its limit.
        if (StringUtils.countMatches(text, '&') >= MOST_FIELDS) {
            throw new ClientErrorException(
                    "The form is past the limit of " + MOST_FIELDS + " fields. Edit the model as YAML instead.",
                    Response.Status.REQUEST_ENTITY_TOO_LARGE);
        }
        try {
            return new Form(new QueryStringDecoder(text, UTF_8, false, MOST_FIELDS, true).parameters());
        } catch (IllegalArgumentException e) {
            throw new BadRequestException("The form is not URL-encoded.");
        }
    }
}
