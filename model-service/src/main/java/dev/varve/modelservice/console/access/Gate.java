package dev.varve.modelservice.console.access;

import dev.varve.core.api.Limits;
import dev.varve.core.api.Pass;
import dev.varve.core.api.Problem;
import dev.varve.modelservice.console.Answers;
import dev.varve.modelservice.http.Token;
import dev.varve.modelservice.http.TokenCheck;
import io.quarkus.qute.CheckedTemplate;
import io.quarkus.qute.TemplateInstance;
import jakarta.inject.Singleton;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.core.Cookie;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.core.Response;
import java.lang.annotation.Annotation;
import java.net.URI;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;
import org.jboss.resteasy.reactive.server.ServerRequestFilter;
import org.jboss.resteasy.reactive.server.ServerResponseFilter;

/** Stands before every path outside the API, so a new page is closed and guarded from the start. */
@Singleton
class Gate {
    private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
            + " connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";
    private static final Set<String> READING = Set.of("GET", "HEAD");

    private final Token token;

    Gate(Token token) {
        this.token = token;
    }

    @CheckedTemplate(basePath = "console/access")
    static class Templates {
        static native TemplateInstance problem(int status, String detail);
    }

    /** Browsers share a host's cookies among its ports, so each Varve there needs a name of its own. */
    static String cookieName(ContainerRequestContext request) {
        return "varve-" + Math.max(0, request.getUriInfo().getBaseUri().getPort());
    }

    @ServerRequestFilter(preMatching = true)
    Optional<Response> check(ContainerRequestContext request) {
        if (TokenCheck.covers(request)) {
            return Optional.empty();
        }
        String path = request.getUriInfo().getPath();
        boolean bearer = token.carriedBy(request);
        boolean reading = READING.contains(request.getMethod());
        if (!bearer && !signedIn(request) && !path.equals(SignInResource.PATH)) {
            URI wanted = request.getUriInfo().getRequestUri();
            String query = wanted.getRawQuery() == null ? "" : "?" + wanted.getRawQuery();
            return Optional.of(SignInResource.form(reading ? wanted.getRawPath() + query : "/", ""));
        }
        if (reading) {
            return Optional.empty();
        }
        if (!bearer && !fromOwnPage(request)) {
            return refuse(403, "This request did not come from a page of this console, so it was not carried out.");
        }
        boolean bounded = request.getLength() >= 0 && request.getLength() <= Limits.JSON_BYTES;
        return bounded || path.equals("/jobs/uploads")
                ? Optional.empty()
                : refuse(413, "A form must state its length, which is at most " + (Limits.JSON_BYTES >> 20) + " MB.");
    }

    @ServerResponseFilter
    void guard(ContainerRequestContext request, ContainerResponseContext response) {
        if (TokenCheck.covers(request)) {
            return;
        }
        MultivaluedMap<String, Object> headers = response.getHeaders();
        headers.putSingle("Content-Security-Policy", POLICY);
        headers.putSingle("X-Content-Type-Options", "nosniff");
        headers.putSingle("Referrer-Policy", "same-origin");
        headers.putSingle(HttpHeaders.CACHE_CONTROL, "no-store");
        if (response.getEntity() instanceof Problem problem && request.getHeaderString("HX-Request") == null) {
            String page =
                    Templates.problem(response.getStatus(), problem.detail()).render();
            response.setEntity(page, new Annotation[0], MediaType.valueOf(Answers.HTML));
            headers.putSingle(HttpHeaders.CONTENT_TYPE, Answers.HTML);
        }
    }

    private boolean signedIn(ContainerRequestContext request) {
        Cookie cookie = request.getCookies().get(cookieName(request));
        return cookie != null && token.signed(Pass.SESSION, cookie.getValue());
    }

    /**
     * SameSite is not enough, since another port of this host is the same site. No page can set these two headers.
     * Browsers send the first only to https and loopback addresses.
     */
    private static boolean fromOwnPage(ContainerRequestContext request) {
        String site = request.getHeaderString("Sec-Fetch-Site");
        if (site != null) {
            return site.equals("same-origin");
        }
        String origin = request.getHeaderString("Origin");
        return origin != null
                && StringUtils.substringAfter(origin, "://")
                        .equals(request.getUriInfo().getBaseUri().getRawAuthority());
    }

    private static Optional<Response> refuse(int status, String detail) {
        return Optional.of(Response.status(status)
                .type(MediaType.APPLICATION_JSON)
                .entity(new Problem(detail))
                .build());
    }
}
