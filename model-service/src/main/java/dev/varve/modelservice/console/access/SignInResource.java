package dev.varve.modelservice.console.access;

import dev.varve.modelservice.access.Caller;
import dev.varve.modelservice.access.Issuer;
import dev.varve.modelservice.access.Needs;
import dev.varve.modelservice.access.Open;
import dev.varve.modelservice.access.Role;
import dev.varve.modelservice.access.Token;
import dev.varve.modelservice.console.Answers;
import dev.varve.modelservice.console.Form;
import dev.varve.protocol.api.Pass;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.NewCookie;
import jakarta.ws.rs.core.Response;
import java.time.Duration;
import java.util.Objects;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** Trades a link's pass, or the token, for a cookie, and signs out. The gate does the issuer's part of signing in. */
@Path("/")
public class SignInResource {
    static final String PATH = "/sign-in";
    static final String OUT = "/sign-out";
    private static final String HOME = "/model";

    private final Token token;
    private final Issuer issuer;
    private final Caller caller;
    private final SignInPage page;

    SignInResource(Token token, Issuer issuer, Caller caller, SignInPage page) {
        this.token = token;
        this.issuer = issuer;
        this.caller = caller;
        this.page = page;
    }

    @GET
    @Needs(Role.VIEWER)
    public Response home() {
        return Answers.redirect(HOME).build();
    }

    @GET
    @Path(PATH)
    @Open
    public Uni<Response> byLink(@Context ContainerRequestContext request, @RestQuery @Nullable String pass) {
        if (pass == null) {
            return ask(HOME, "");
        }
        return token.signed(Pass.LINK, pass)
                ? admit(request, HOME)
                : ask(HOME, "This link has run out, or is another Varve's. Sign in with the token.");
    }

    /** As it returns a Uni, its body is gathered without a thread, which a slow stranger could hold. */
    @POST
    @Path(PATH)
    @Open
    public Uni<Response> byToken(@Context ContainerRequestContext request, Form form) {
        String then = Answers.ownPath(form.raw("then"));
        return token.is(form.raw("token")) ? admit(request, then) : ask(then, "That is not this Varve's token.");
    }

    /** Reached only where the gate could not finish the sign-in, or another tab already has. */
    @GET
    @Path(Issuer.CALLBACK)
    @Open
    public Response backFromIssuer() {
        return caller.person().isPresent()
                ? home()
                : page.ask(
                        HOME,
                        "The issuer did not sign you in, or it took too long. Try again; if that fails too,"
                                + " Varve's log has the cause.");
    }

    @POST
    @Path(OUT)
    @Open
    public Uni<Response> signOut(@Context ContainerRequestContext request, @Context RoutingContext http) {
        Response.ResponseBuilder answer = issuer.signOutPage(
                        http, request.getUriInfo().getBaseUri().resolve(PATH))
                .map(page::leaveFor)
                .orElseGet(() -> Answers.redirect(PATH));
        return issuer.endSession()
                .replaceWith(answer.cookie(cookie(request, "", Duration.ZERO)).build());
    }

    private Uni<Response> ask(String then, String complaint) {
        return Uni.createFrom().item(page.ask(then, complaint));
    }

    private Uni<Response> admit(ContainerRequestContext request, String then) {
        return issuer.endSession()
                .replaceWith(Answers.redirect(then)
                        .cookie(cookie(request, token.issue(Pass.SESSION), Pass.SESSION.life()))
                        .build());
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
