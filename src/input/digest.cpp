#include "input/digest.hpp"

#include "lostrow/model/text.hpp"

#include <openssl/evp.h>
#include <xxhash.h>

#include <array>
#include <stdexcept>

namespace lostrow::input {

void Digest::Free::operator()(evp_md_ctx_st* state) const {
    EVP_MD_CTX_free(state);
}

void Digest::Free::operator()(XXH3_state_s* state) const {
    XXH3_freeState(state);
}

Digest::Digest(Kind kind)
    : sha256_(kind == Kind::sha256 ? EVP_MD_CTX_new() : nullptr),
      quick_(kind == Kind::quick ? XXH3_createState() : nullptr) {
    if (sha256_ ? EVP_DigestInit_ex(sha256_.get(), EVP_sha256(), nullptr) != 1
                : XXH3_128bits_reset(quick_.get()) != XXH_OK) {
        throw std::runtime_error("cannot start a digest");
    }
}

void Digest::add(std::string_view bytes) {
    if (sha256_) {
        EVP_DigestUpdate(sha256_.get(), bytes.data(), bytes.size());
    } else {
        XXH3_128bits_update(quick_.get(), bytes.data(), bytes.size());
    }
}

std::string Digest::finish() {
    if (quick_) {
        XXH128_canonical_t digest;
        XXH128_canonicalFromHash(&digest, XXH3_128bits_digest(quick_.get()));
        return lower(to_hex({reinterpret_cast<const char*>(&digest), sizeof digest}));
    }
    std::array<char, 32> digest{};
    EVP_DigestFinal_ex(sha256_.get(), reinterpret_cast<unsigned char*>(digest.data()), nullptr);
    return lower(to_hex({digest.data(), digest.size()}));
}

} // namespace lostrow::input
