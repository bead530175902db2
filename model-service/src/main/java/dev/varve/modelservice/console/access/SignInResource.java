package dev.varve.modelservice.console.access;

import dev.varve.core.api.Pass;
import dev.varve.modelservice.console.Answers;
import dev.varve.modelservice.console.Form;
import dev.varve.modelservice.http.Token;
import io.quarkus.qute.CheckedTemplate;
import io.quarkus.qute.TemplateInstance;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.NewCookie;
import jakarta.ws.rs.core.Response;
import java.time.Duration;
import java.util.Objects;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** Trades a link's pass, or the token, for a cookie. */
@Path("/")
public class SignInResource {
    static final String PATH = "/sign-in";
    private static final String HOME = "/model";

    private final Token token;

    SignInResource(Token token) {
        this.token = token;
    }

    @CheckedTemplate(basePath = "console/access", defaultName = CheckedTemplate.HYPHENATED_ELEMENT_NAME)
    static class Templates {
        static native TemplateInstance signIn(String then, String complaint);
    }

    static Response form(String then, String complaint) {
        return Response.status(Response.Status.UNAUTHORIZED)
                .header(HttpHeaders.WWW_AUTHENTICATE, "Bearer")
                .type(Answers.HTML)
                .entity(Templates.signIn(then, complaint).render())
                .build();
    }

    @GET
    public Response home() {
        return Answers.redirect(HOME).build();
    }

    @GET
    @Path(PATH)
    public Response byLink(@Context ContainerRequestContext request, @RestQuery @Nullable String pass) {
        if (pass == null) {
            return form(HOME, "");
        }
        return token.signed(Pass.LINK, pass)
                ? admit(request, HOME)
                : form(HOME, "This link has run out, or is another Varve's. Sign in with the token.");
    }

    @POST
    @Path(PATH)
    public Response byToken(@Context ContainerRequestContext request, Form form) {
        String then = Answers.ownPath(form.raw("then"));
        return token.is(form.raw("token")) ? admit(request, then) : form(then, "That is not this Varve's token.");
    }

    @POST
    @Path("/sign-out")
    public Response signOut(@Context ContainerRequestContext request) {
        return Answers.redirect(PATH).cookie(cookie(request, "", Duration.ZERO)).build();
    }

    private Response admit(ContainerRequestContext request, String then) {
        return Answers.redirect(then)
                .cookie(cookie(request, token.issue(Pass.SESSION), Pass.SESSION.life()))
                .build();
    }

    private static NewCookie cookie(ContainerRequestContext request, String value, Duration life) {
        // Behind a proxy that ends TLS, only the origin tells that the browser uses it.
        String address = Objects.requireNonNullElse(
                request.getHeaderString("Origin"),
                request.getUriInfo().getBaseUri().toString());
        return new NewCookie.Builder(Gate.cookieName(request))
                .value(value)
                .path("/")
                .maxAge((int) life.toSeconds())
                .httpOnly(true)
                .sameSite(NewCookie.SameSite.LAX)
                .secure(address.startsWith("https:"))
                .build();
    }
}
