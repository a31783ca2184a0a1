#pragma once

#include "lostrow/model/error.hpp"

namespace lostrow::store {

/// A statement from `prepare_untrusted` ran past its budget.
class TooManySteps : public Error {
public:
    using Error::Error;
};

} // namespace lostrow::store
