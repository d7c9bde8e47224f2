package io.lading.internal.server.login;

import io.lading.LadingException;
import io.lading.Message;
import io.lading.Option;
import io.lading.WrongCallException;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.util.List;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** Whom a login trusts, and how it proves who it is. The files are read at once, so that a fault in one is named. */
final class Certificates {
    private final @Nullable KeyStore trusted;
    private final KeyManager[] keyManagers;

    Certificates(MergedLoginSettings settings) {
        try {
            trusted = readTrusted(settings);
            keyManagers = readIdentity(settings);
        } catch (GeneralSecurityException | IOException e) {
            throw new LadingException(
                    LadingException.Kind.WRONG_CALL, "Cannot use the client certificate: " + e.getMessage(), e);
        }
    }

    KeyManager[] keyManagers() {
        return keyManagers.clone();
    }

    /** Trusts the given authorities alone, or Java's own if none is given. */
    TrustManager[] trustManagers() throws GeneralSecurityException {
        TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init(trusted);
        return factory.getTrustManagers();
    }

    private static @Nullable KeyStore readTrusted(MergedLoginSettings settings)
            throws GeneralSecurityException, IOException {
        LoginSettings chosen = settings.firstWith(LoginSetting.SSL_CA, LoginSetting.TRUST_STORE);
        String authorities = chosen.get(LoginSetting.SSL_CA);
        String storeFile = chosen.get(LoginSetting.TRUST_STORE);
        if (storeFile != null) {
            if (authorities != null) {
                throw new WrongCallException(
                        Message.of("Give either ", Option.SSL_CA, " or ", Option.TRUST_STORE, ", not both."));
            }
            return readStore(
                    "trust",
                    Option.TRUST_STORE_PASSWORD_FILE,
                    Path.of(storeFile),
                    settings.get(LoginSetting.TRUST_STORE_PASSWORD));
        }
        if (authorities == null) {
            return null;
        }
        KeyStore store = emptyStore();
        for (Certificate authority : Pem.certificates(Option.SSL_CA, Path.of(authorities))) {
            store.setCertificateEntry("authority " + store.size(), authority);
        }
        return store;
    }

    private static KeyManager[] readIdentity(MergedLoginSettings settings)
            throws GeneralSecurityException, IOException {
        LoginSettings chosen = settings.firstWith(LoginSetting.SSL_CERT, LoginSetting.KEY_STORE);
        String certificateFile = chosen.get(LoginSetting.SSL_CERT);
        String storeFile = chosen.get(LoginSetting.KEY_STORE);
        if (storeFile != null) {
            if (certificateFile != null) {
                throw new WrongCallException(
                        Message.of("Give either ", Option.SSL_CERT, " or ", Option.KEY_STORE, ", not both."));
            }
            String password = settings.get(LoginSetting.KEY_STORE_PASSWORD, "");
            return keyManagers(
                    readStore("key", Option.KEY_STORE_PASSWORD_FILE, Path.of(storeFile), password),
                    settings.get(LoginSetting.KEY_PASSWORD, password));
        }
        if (certificateFile == null) {
            return new KeyManager[0];
        }
        List<Certificate> chain = Pem.certificates(Option.SSL_CERT, Path.of(certificateFile));
        Path keyFile = Path.of(settings.get(LoginSetting.SSL_KEY, certificateFile));
        KeyStore store = emptyStore();
        store.setKeyEntry(
                "client",
                Pem.privateKey(keyFile, chain.get(0).getPublicKey()),
                new char[0],
                chain.toArray(new Certificate[0]));
        return keyManagers(store, "");
    }

    private static KeyManager[] keyManagers(KeyStore store, String password) throws GeneralSecurityException {
        KeyManagerFactory factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        factory.init(store, password.toCharArray());
        return factory.getKeyManagers();
    }

    private static KeyStore readStore(String kind, Option passwordOption, Path file, @Nullable String password) {
        try {
            KeyStore store = KeyStore.getInstance(file.toFile(), password == null ? null : password.toCharArray());
            if (store.size() == 0) {
                throw new WrongCallException(Message.of(
                        "The " + kind + " store " + file + " shows no certificate. If it has a password, give ",
                        passwordOption,
                        "."));
            }
            return store;
        } catch (GeneralSecurityException | IOException | IllegalArgumentException e) {
            throw LoginFiles.unreadable(Message.of(kind, " store"), file, e);
        }
    }

    /** JKS spares the slow key derivation of PKCS12, which a key that never leaves memory does not need. */
    private static KeyStore emptyStore() throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        return store;
    }
}
