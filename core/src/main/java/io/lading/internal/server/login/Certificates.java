package io.lading.internal.server.login;

import io.lading.LadingException;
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

    Certificates(MergedLoginSettings sources) {
        try {
            trusted = readTrusted(sources);
            keyManagers = readIdentity(sources);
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

    private static @Nullable KeyStore readTrusted(MergedLoginSettings sources)
            throws GeneralSecurityException, IOException {
        LoginSettings source = sources.firstWith(LoginSetting.SSL_CA, LoginSetting.TRUST_STORE);
        String authorities = source.get(LoginSetting.SSL_CA);
        String storeFile = source.get(LoginSetting.TRUST_STORE);
        if (storeFile != null) {
            if (authorities != null) {
                throw new WrongCallException("Give either --ssl-ca or --trust-store, not both.");
            }
            return readStore("trust", Path.of(storeFile), sources.get(LoginSetting.TRUST_STORE_PASSWORD));
        }
        if (authorities == null) {
            return null;
        }
        KeyStore store = emptyStore();
        for (Certificate authority : Pem.certificates("--ssl-ca", Path.of(authorities))) {
            store.setCertificateEntry("authority " + store.size(), authority);
        }
        return store;
    }

    private static KeyManager[] readIdentity(MergedLoginSettings sources) throws GeneralSecurityException, IOException {
        LoginSettings source = sources.firstWith(LoginSetting.SSL_CERT, LoginSetting.KEY_STORE);
        String certificateFile = source.get(LoginSetting.SSL_CERT);
        String storeFile = source.get(LoginSetting.KEY_STORE);
        if (storeFile != null) {
            if (certificateFile != null) {
                throw new WrongCallException("Give either --ssl-cert or --key-store, not both.");
            }
            String password = sources.get(LoginSetting.KEY_STORE_PASSWORD, "");
            return keyManagers(
                    readStore("key", Path.of(storeFile), password), sources.get(LoginSetting.KEY_PASSWORD, password));
        }
        if (certificateFile == null) {
            return new KeyManager[0];
        }
        List<Certificate> chain = Pem.certificates("--ssl-cert", Path.of(certificateFile));
        Path keyFile = Path.of(sources.get(LoginSetting.SSL_KEY, certificateFile));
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

    private static KeyStore readStore(String kind, Path file, @Nullable String password) {
        try {
            KeyStore store = KeyStore.getInstance(file.toFile(), password == null ? null : password.toCharArray());
            if (store.size() == 0) {
                throw new WrongCallException("The " + kind + " store " + file
                        + " shows no certificate. If it has a password, give --" + kind + "-store-password-file.");
            }
            return store;
        } catch (GeneralSecurityException | IOException | IllegalArgumentException e) {
            throw LoginFiles.unreadable(kind + " store", file, e);
        }
    }

    /** JKS spares the slow key derivation of PKCS12, which a key that never leaves memory does not need. */
    private static KeyStore emptyStore() throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        return store;
    }
}
