// The prelude has declared all of this.
