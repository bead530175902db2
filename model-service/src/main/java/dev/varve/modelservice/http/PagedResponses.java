package dev.varve.modelservice.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.varve.protocol.api.Page;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.UriInfo;
import java.net.URI;
import java.net.URLEncoder;
import java.util.List;
import org.jboss.resteasy.reactive.RestResponse;

/**
 * Answers with one page of a list, as a plain JSON array. If the list goes on, a Link header leads to the next page.
 */
final class PagedResponses {
    private PagedResponses() {}

    static <T> RestResponse<List<T>> answer(Page<T> page, UriInfo request) {
        RestResponse.ResponseBuilder<List<T>> answer = RestResponse.ResponseBuilder.ok(page.items());
        if (page.next() != null) {
            URI rest = request.getRequestUriBuilder().replaceQueryParam("after").build();
            String others = rest.getRawQuery() == null ? "" : "&" + rest.getRawQuery();
            answer.header(
                    HttpHeaders.LINK,
                    "<" + rest.getRawPath() + "?after=" + URLEncoder.encode(page.next(), UTF_8) + others
                            + ">; rel=\"next\"");
        }
        return answer.build();
    }
}
