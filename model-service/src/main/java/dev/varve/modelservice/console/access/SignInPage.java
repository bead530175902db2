package dev.varve.modelservice.console.access;

import dev.varve.modelservice.access.AdminToken;
import dev.varve.modelservice.access.OidcIssuer;
import dev.varve.modelservice.console.ConsoleResponses;
import io.quarkus.qute.CheckedTemplate;
import io.quarkus.qute.TemplateInstance;
import jakarta.inject.Singleton;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import java.net.URI;

/** The page that offers the configured ways of signing in. {@code then} is the page to open afterwards. */
@Singleton
class SignInPage {
    private final AdminToken token;
    private final OidcIssuer issuer;

    SignInPage(AdminToken token, OidcIssuer issuer) {
        this.token = token;
        this.issuer = issuer;
    }

    @CheckedTemplate(basePath = "console/access", defaultName = CheckedTemplate.HYPHENATED_ELEMENT_NAME)
    static class Templates {
        static native TemplateInstance signIn(boolean token, boolean issuer, String then, String complaint);
    }

    Response ask(String then, String complaint) {
        return page(401, then, complaint)
                .header(HttpHeaders.WWW_AUTHENTICATE, "Bearer")
                .build();
    }

    Response unavailable(String then, String why) {
        return page(503, then, why).build();
    }

    /**
     * Sends the browser on with a Refresh header. The Content-Security-Policy lets no form redirect to another site.
     */
    Response.ResponseBuilder leaveFor(URI address) {
        return page(200, "/", "").header("Refresh", "0; url=" + address);
    }

    private Response.ResponseBuilder page(int status, String then, String complaint) {
        return Response.status(status)
                .type(ConsoleResponses.HTML)
                .entity(Templates.signIn(token.exists(), issuer.exists(), then, complaint)
                        .render());
    }
}
