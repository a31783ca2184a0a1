#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

struct evp_md_ctx_st;
struct XXH3_state_s;

namespace lostrow::input {

class Digest {
public:
    /// `quick` is XXH3's 128 bits, for telling copies apart where nobody sees the result.
    enum class Kind : std::uint8_t { sha256, quick };

    explicit Digest(Kind kind = Kind::sha256);

    void add(std::string_view bytes);
    /// In lower-case hex, as `sha256sum` prints it. Call it once.
    std::string finish();

private:
    struct Free {
        void operator()(evp_md_ctx_st* state) const;
        void operator()(XXH3_state_s* state) const;
    };

    std::unique_ptr<evp_md_ctx_st, Free> sha256_;
    std::unique_ptr<XXH3_state_s, Free> quick_;
};

} // namespace lostrow::input
