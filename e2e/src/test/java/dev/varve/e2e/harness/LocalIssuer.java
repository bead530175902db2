package dev.varve.e2e.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.hash.Hashing;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.varve.model.json.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jose4j.jwk.JsonWebKeySet;
import org.jose4j.jwk.RsaJsonWebKey;
import org.jose4j.jwk.RsaJwkGenerator;
import org.jose4j.jws.JsonWebSignature;

/** An OIDC issuer on loopback. It signs anyone in under the name and the roles that they type. */
public final class LocalIssuer implements AutoCloseable {
    public static final String CLIENT = "varve";
    private static final String SECRET = "short-secret";

    private final RsaJsonWebKey key = newKey();
    private final Map<String, Map<String, String>> grants = new ConcurrentHashMap<>();
    private final int port = FreePort.next();
    private HttpServer server;

    /** It has the id of the issuer's key, so only the signature tells them apart. */
    public static RsaJsonWebKey newKey() {
        RsaJsonWebKey key = Unchecked.get(() -> RsaJwkGenerator.generateJwk(2048));
        key.setKeyId("first");
        return key;
    }

    public String url() {
        return "http://127.0.0.1:" + port;
    }

    public Map<String, String> settings() {
        return Map.of("VARVE_OIDC_ISSUER", url(), "VARVE_OIDC_CLIENT_ID", CLIENT, "VARVE_OIDC_CLIENT_SECRET", SECRET);
    }

    /** Those of a valid token, free to be changed. */
    public Map<String, Object> claims(String name, String... roles) {
        long now = Instant.now().getEpochSecond();
        return new HashMap<>(Map.of(
                "iss",
                url(),
                "aud",
                CLIENT,
                "sub",
                "id-of-" + name,
                "preferred_username",
                name,
                "iat",
                now,
                "exp",
                now + 900,
                "roles",
                List.of(roles)));
    }

    public String token(String name, String... roles) {
        return sign(claims(name, roles));
    }

    public String sign(Map<String, Object> claims) {
        return sign(claims, key);
    }

    public static String sign(Map<String, Object> claims, RsaJsonWebKey key) {
        JsonWebSignature signature = new JsonWebSignature();
        signature.setPayload(Json.write(claims));
        signature.setAlgorithmHeaderValue("RS256");
        signature.setKeyIdHeaderValue(key.getKeyId());
        signature.setKey(key.getPrivateKey());
        return Unchecked.get(signature::getCompactSerialization);
    }

    public void start() {
        InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
        server = Unchecked.get(() -> HttpServer.create(address, 0));
        server.createContext("/", exchange -> {
            try (exchange) {
                serve(exchange);
            }
        });
        server.start();
    }

    @Override
    public void close() {
        if (server != null) {
            server.stop(0);
        }
    }

    private void serve(HttpExchange exchange) throws IOException {
        Map<String, String> given = fields(exchange.getRequestURI().getRawQuery());
        given.putAll(fields(new String(exchange.getRequestBody().readAllBytes(), UTF_8)));
        switch (exchange.getRequestURI().getPath()) {
            case "/.well-known/openid-configuration" ->
                answer(
                        exchange,
                        200,
                        "application/json",
                        Json.write(Map.of(
                                "issuer", url(),
                                "jwks_uri", url() + "/keys",
                                "authorization_endpoint", url() + "/authorize",
                                "token_endpoint", url() + "/token",
                                "end_session_endpoint", url() + "/leave")));
            case "/keys" -> answer(exchange, 200, "application/json", new JsonWebKeySet(key).toJson());
            case "/authorize" -> authorize(exchange, given);
            case "/token" -> grant(exchange, given);
            case "/leave" ->
                answer(
                        exchange,
                        200,
                        "text/html",
                        "<a href='%s'>Signed out at the issuer</a>".formatted(given.get("post_logout_redirect_uri")));
            default -> answer(exchange, 404, "text/plain", "no such page");
        }
    }

    private void authorize(HttpExchange exchange, Map<String, String> given) throws IOException {
        if (!given.containsKey("name")) {
            answer(exchange, 200, "text/html", """
                    <form method="post"><label>Name <input name="name"></label>
                    <label>Roles <input name="roles"></label>
                    <label>Once renewed <input name="later"></label><button>Continue</button></form>""");
            return;
        }
        String code = UUID.randomUUID().toString();
        grants.put(code, given);
        String outcome = given.get("name").isEmpty() ? "error=access_denied" : "code=" + code;
        exchange.getResponseHeaders()
                .set("Location", given.get("redirect_uri") + "?" + outcome + "&state=" + given.get("state"));
        answer(exchange, 303, "text/plain", "back to Varve");
    }

    private void grant(HttpExchange exchange, Map<String, String> given) throws IOException {
        String login = "Basic " + Base64.getEncoder().encodeToString((CLIENT + ":" + SECRET).getBytes(UTF_8));
        String grant = given.getOrDefault("code", given.get("refresh_token"));
        Map<String, String> asked = grants.remove(grant);
        boolean first = given.containsKey("code");
        if (asked == null
                || !login.equals(exchange.getRequestHeaders().getFirst("Authorization"))
                || (first && !challenge(given.get("code_verifier")).equals(asked.get("code_challenge")))) {
            answer(exchange, 400, "application/json", "{\"error\": \"invalid_grant\"}");
            return;
        }
        Map<String, Object> claims = claims(asked.get("name"), asked.get(first ? "roles" : "later"));
        claims.put("nonce", asked.get("nonce"));
        if (first && !asked.get("later").isEmpty()) {
            // Only the allowance for clocks keeps it valid, for a few seconds.
            claims.put("iat", Instant.now().getEpochSecond() - 60);
            claims.put("exp", Instant.now().getEpochSecond() - 26);
        }
        String refresh = UUID.randomUUID().toString();
        grants.put(refresh, asked);
        Map<String, String> tokens =
                Map.of("id_token", sign(claims), "access_token", "opaque", "refresh_token", refresh);
        answer(exchange, 200, "application/json", Json.write(tokens));
    }

    private static String challenge(String verifier) {
        return Base64.getUrlEncoder()
                .withoutPadding()
                .encodeToString(Hashing.sha256().hashString(verifier, UTF_8).asBytes());
    }

    private static Map<String, String> fields(String encoded) {
        Map<String, String> fields = new HashMap<>();
        if (encoded != null && !encoded.isEmpty()) {
            Splitter.on('&')
                    .withKeyValueSeparator('=')
                    .split(encoded)
                    .forEach((name, value) -> fields.put(name, URLDecoder.decode(value, UTF_8)));
        }
        return fields;
    }

    private static void answer(HttpExchange exchange, int status, String type, String body) throws IOException {
        byte[] bytes = body.getBytes(UTF_8);
        exchange.getResponseHeaders().set("Content-Type", type);
        exchange.sendResponseHeaders(status, bytes.length);
        exchange.getResponseBody().write(bytes);
    }
}
