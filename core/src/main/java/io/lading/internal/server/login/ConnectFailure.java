package io.lading.internal.server.login;

import io.lading.LadingException;
import io.lading.LadingException.Kind;
import io.lading.StoppedException;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.sql.SQLException;
import javax.net.ssl.SSLException;

/** Says why there is no connection. The driver gets the password apart from the URL, and never repeats it. */
final class ConnectFailure {
    private static final int TOO_MANY_CONNECTIONS = 1040;
    private static final int DATABASE_DENIED = 1044;
    private static final int ACCESS_DENIED = 1045;
    static final int UNKNOWN_DATABASE = 1049;
    private static final int SHUTTING_DOWN = 1053;
    private static final int NO_THREAD = 1135;
    private static final int TOO_MANY_USER_CONNECTIONS = 1203;
    private static final int USER_LIMIT_REACHED = 1226;
    private static final int ACCESS_DENIED_WITHOUT_PASSWORD = 1698;
    private static final int OFFLINE = 3032;
    private static final int SECURE_TRANSPORT_REQUIRED = 3159;

    private final SQLException cause;

    ConnectFailure(SQLException cause) {
        this.cause = cause;
    }

    boolean serverLacksTls() {
        return says("ssl not enabled in the server");
    }

    /** An account or a MariaDB server that demands TLS answers plain text just as it answers a wrong password. */
    boolean mayNeedTls() {
        int code = cause.getErrorCode();
        return code == ACCESS_DENIED
                || code == ACCESS_DENIED_WITHOUT_PASSWORD
                || code == SECURE_TRANSPORT_REQUIRED
                || says("if SSL is not enabled");
    }

    /** The server's or driver's own words, as one sentence. */
    String words() {
        Throwable root = cause;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        String line = String.valueOf(root.getMessage()).lines().findFirst().orElse("");
        // Some tools take user:password or user%password as one word, which the server quotes as the user's name.
        return line.replaceFirst("(for user '[^':%]*[:%]).*?'@'", "$1***'@'")
                .replaceFirst("^\\(conn=-?\\d+\\) ", "")
                .replaceFirst("[. ]*$", ".");
    }

    /** Whether the server, or the account, has all the connections that it may. */
    boolean isFull() {
        int code = cause.getErrorCode();
        return code == TOO_MANY_CONNECTIONS || code == TOO_MANY_USER_CONNECTIONS || code == USER_LIMIT_REACHED;
    }

    /** For a statement that was to make a new connection ready. */
    LadingException during(String step) {
        return new LadingException(isLostConnection() ? Kind.INTERRUPTED : Kind.REFUSED, step + ": " + words(), cause);
    }

    private boolean isLostConnection() {
        return causedBy(IOException.class);
    }

    /** An unproven certificate is a client certificate that this server has not accepted yet. */
    LadingException explain(String server, SslMode mode, boolean unprovenCertificate) {
        String opening = "Cannot connect to " + server + ": ";
        return switch (cause.getErrorCode()) {
            case ACCESS_DENIED, ACCESS_DENIED_WITHOUT_PASSWORD ->
                refused(opening + words() + " Check the user and the password (-p, --password-file), and whether the"
                        + " account needs TLS or a client certificate (--ssl-cert).");
            case UNKNOWN_DATABASE -> refused(opening + words() + " Create it, or correct its name in the URL.");
            case DATABASE_DENIED ->
                refused(opening + words() + " Check the database's name, and the account's grants on it.");
            case SECURE_TRANSPORT_REQUIRED -> refused(opening + "the server demands TLS. Change --ssl-mode.");
            case TOO_MANY_CONNECTIONS,
                    TOO_MANY_USER_CONNECTIONS,
                    USER_LIMIT_REACHED,
                    NO_THREAD,
                    SHUTTING_DOWN,
                    OFFLINE -> new StoppedException(opening + words() + " Try again later.", cause);
            default -> explainTransport(opening, mode, unprovenCertificate);
        };
    }

    private LadingException explainTransport(String opening, SslMode mode, boolean unprovenCertificate) {
        if (serverLacksTls()) {
            return refused(opening + "the server offers no TLS. Turn TLS on there and name its authority with"
                    + " --ssl-ca, or accept plain text with --ssl-mode DISABLED.");
        }
        if (says("hostname verification failed")) {
            return refused(opening + "the server's certificate is for another host name. Connect by that name, or"
                    + " check only its authority with --ssl-mode VERIFY_CA and --ssl-ca.");
        }
        if (mode.verifies() && causedBy(CertificateException.class)) {
            return refused(opening + "the server's certificate is not trusted: " + words()
                    + " Name the authority that signed it with --ssl-ca FILE.");
        }
        if (says("RSA public key is not available")) {
            return refused(opening + "the account's password cannot be sent safely in plain text. Use TLS"
                    + " (--ssl-mode, --ssl-ca), or --driver-option serverRsaPublicKeyFile=FILE.");
        }
        if (causedBy(SSLException.class) && (says("fatal alert") || says("No appropriate protocol"))) {
            return refused(opening + "TLS failed: " + words() + " Check --ssl-ca, --ssl-cert and --ssl-key.");
        }
        // Under TLS 1.3 a server judges the certificate after the handshake, and its alert can be lost as it hangs up.
        // The driver knows a connection's number only once the server has greeted it.
        if (unprovenCertificate && says("(conn=") && isLostConnection() && !causedBy(SocketTimeoutException.class)) {
            return refused(opening + "the server hung up on the client certificate. Check that it trusts the authority"
                    + " that signed --ssl-cert or --key-store.");
        }
        if (causedBy(UnknownHostException.class)) {
            return new StoppedException(opening + "the host's name is not known. Check the URL.", cause);
        }
        if (isLostConnection()) {
            String reason = causedBy(SocketTimeoutException.class) ? "no answer in time." : words();
            return new StoppedException(
                    opening + reason + " Check the host and the port, and that the server is running.", cause);
        }
        return refused(opening + words());
    }

    private LadingException refused(String message) {
        return new LadingException(Kind.REFUSED, message, cause);
    }

    private boolean says(String phrase) {
        return String.valueOf(cause.getMessage()).contains(phrase);
    }

    private boolean causedBy(Class<? extends Throwable> type) {
        for (Throwable link = cause; link != null; link = link.getCause()) {
            if (type.isInstance(link)) {
                return true;
            }
        }
        return false;
    }
}
