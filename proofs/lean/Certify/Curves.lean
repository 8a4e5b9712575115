import Certify.Closure
/-! # More closure rules: offsets, products, truncations, and curves of a weighted count -/
namespace Certify
variable {n : Nat} {f g w : Nat → Rat} {c : Rat}

/-! ## Non-negative submodular functions -/

theorem Submodular.subadditive (sub : Submodular n f) (pos : ∀ S < 2 ^ n, 0 ≤ f S) : Subadditive n f :=
  fun A hA B hB => by have := sub A hA B hB; have := pos _ (inter_lt (B := B) hA); clear sub pos; grind

/-- Flipping the items of `D` one at a time loses no more than flipping those inside `x` at once, and then
those outside it. -/
theorem Submodular.flips (sub : Submodular n f) {x : Nat} (hx : x < 2 ^ n) : ∀ D < 2 ^ n,
    weight n (fun i => f x - f (x ^^^ 2 ^ i)) D ≤ 2 * f x - f (diff x D) - f (x ||| D) := by
  refine set_induction (by simp only [weight_empty, diff, Nat.and_zero, Nat.xor_zero, Nat.or_zero]; clear sub; grind)
    fun D hD i hi new ih => ?_
  have flip := Nat.xor_lt_two_pow hx (single_lt hi)
  have below := sub _ (Nat.xor_lt_two_pow hx (inter_lt (B := D) hx)) _ flip
  have above := sub _ (Nat.or_lt_two_pow hx hD) _ flip
  rw [weight_insert hi new]
  simp only [diff] at ih ⊢
  generalize weight n _ D = total at *
  clear sub flip hx hD
  cases has : x.testBit i
  · have same : x &&& (D ||| 2 ^ i) = x &&& D := by clear ih below above; itemwise
    have union : x ||| D ||| x ^^^ 2 ^ i = x ||| (D ||| 2 ^ i) := by clear ih below above same; itemwise
    have inter : (x ||| D) &&& (x ^^^ 2 ^ i) = x := by clear ih below above same union; itemwise
    rw [union, inter] at above
    rw [same]; clear below same union inter; grind
  · have same : x ||| (D ||| 2 ^ i) = x ||| D := by clear ih below above; itemwise
    have union : x ^^^ x &&& D ||| x ^^^ 2 ^ i = x := by clear ih below above same; itemwise
    have inter : (x ^^^ x &&& D) &&& (x ^^^ 2 ^ i) = x ^^^ x &&& (D ||| 2 ^ i) := by
      clear ih below above same union; itemwise
    rw [union, inter] at below
    rw [same]; clear above same union inter; grind

/-- The drops at `x` are the flips of some set: the verifier's linear form of self-bounding. -/
theorem drops_eq_flips (g : Nat → Rat) (n : Nat) : ∃ D < 2 ^ n, sum n (fun i => max 0 (g i)) = weight n g D := by
  induction n with
  | zero => exact ⟨0, by decide, rfl⟩
  | succ n ih =>
    obtain ⟨D, hD, eq⟩ := ih
    have out := Nat.testBit_lt_two_pow hD
    have wider : D < 2 ^ (n + 1) := by omega
    have same : weight (n + 1) g D = weight n g D := by simp [weight, sum, out, Rat.add_zero]
    by_cases pos : 0 ≤ g n
    · refine ⟨_, insert_lt wider (Nat.lt_succ_self n), ?_⟩
      rw [weight_insert (Nat.lt_succ_self n) out, same, sum, eq]; grind
    · exact ⟨D, wider, by rw [same, sum, eq]; grind⟩

theorem Submodular.selfBounding (sub : Submodular n f) (pos : ∀ S < 2 ^ n, 0 ≤ f S) {a : Rat} (ha : 2 ≤ a) :
    SelfBounding n f a := by
  intro x hx
  obtain ⟨D, hD, eq⟩ := drops_eq_flips (fun i => f x - f (x ^^^ 2 ^ i)) n
  have := sub.flips hx D hD
  have := pos (diff x D) (Nat.xor_lt_two_pow hx (inter_lt hx))
  have := pos _ (Nat.or_lt_two_pow hx hD)
  have := Rat.mul_le_mul_of_nonneg_right ha (pos x hx)
  rw [eq]; clear eq sub pos; grind

/-! ## Offsets, and the triple condition -/

theorem Subadditive.shift (h : Subadditive n f) (pos : 0 ≤ c) : Subadditive n fun S => f S + c :=
  fun A hA B hB => by have := h A hA B hB; clear h; grind

theorem SelfBounding.shift {a : Rat} (h : SelfBounding n f a) (ha : 0 ≤ a) (pos : 0 ≤ c) :
    SelfBounding n (fun S => f S + c) a := fun x hx =>
  Rat.le_trans (Rat.le_trans (sum_le fun i _ => by clear h; grind) (h x hx))
    (Rat.mul_le_mul_of_nonneg_left (by clear h; grind) ha)

/-- Adding an additive function and a constant keeps the triple condition. So those alone meet it. -/
theorem LienYan.add_linear (h : LienYan n f) : LienYan n fun S => f S + weight n w S + c := by
  intro S hS a ha b hb d hd ab ad bd oa ob od
  have := h S hS a ha b hb d hd ab ad bd oa ob od
  have two : ∀ i < n, ∀ j < n, i ≠ j → S.testBit i = false → S.testBit j = false →
      weight n w (S ||| 2 ^ i ||| 2 ^ j) = weight n w S + w i + w j := fun i hi j hj ne oi oj => by
    rw [weight_insert hj (by simp [oj, ne]), weight_insert hi oi]
  simp only [two a ha b hb ab oa ob, two a ha d hd ad oa od, two b hb d hd bd ob od, weight_insert ha oa,
    weight_insert hb ob, weight_insert hd od]
  clear h two; grind

theorem LienYan.scale (h : LienYan n f) (pos : 0 ≤ c) : LienYan n fun S => c * f S := by
  intro S hS a ha b hb d hd ab ad bd oa ob od
  have := Rat.mul_le_mul_of_nonneg_left (h S hS a ha b hb d hd ab ad bd oa ob od) pos
  clear h
  rw [Rat.max_def] at this
  split at this <;> grind

/-! ## Products -/

theorem Monotone.mul (hf : Monotone n f) (hg : Monotone n g) (pos : ∀ S < 2 ^ n, 0 ≤ f S ∧ 0 ≤ g S) :
    Monotone n fun S => f S * g S := fun A hA B hB =>
  Rat.le_trans (Rat.mul_le_mul_of_nonneg_right (hf A hA B hB) (pos A hA).2)
    (Rat.mul_le_mul_of_nonneg_left (hg A hA B hB) (pos _ (Nat.or_lt_two_pow hA hB)).1)

theorem Supermodular.mul (hf : Supermodular n f) (hg : Supermodular n g) (mf : Monotone n f)
    (mg : Monotone n g) (pos : ∀ S < 2 ^ n, 0 ≤ f S ∧ 0 ≤ g S) : Supermodular n fun S => f S * g S := by
  intro A hA B hB
  have gap := fun {x y : Rat} (h : x ≤ y) => (Rat.le_iff_sub_nonneg x y).1 h
  obtain ⟨fa, fb, fu, _⟩ := mf.around hA hB
  obtain ⟨ga, gb, _, gu⟩ := mg.around hA hB
  have := Rat.mul_nonneg (gap (hf A hA B hB)) (pos B hB).2
  have := Rat.mul_nonneg (gap (hg A hA B hB)) (pos _ (Nat.or_lt_two_pow hA hB)).1
  have := Rat.mul_nonneg (gap fu) (gap ga)
  have := Rat.mul_nonneg (gap fa) (gap gb)
  clear hf hg mf mg pos gap; grind

/-! ## Truncation -/

theorem Subadditive.truncate (h : Subadditive n f) (pos : 0 ≤ c) : Subadditive n fun S => min (f S) c :=
  fun A hA B hB => by have := h A hA B hB; have := h.nonneg hA; have := h.nonneg hB; clear h; grind

theorem MatroidRank.truncate (h : MatroidRank n f) (k : Nat) : MatroidRank n fun S => min (f S) k := by
  have pos := Rat.natCast_nonneg (a := k)
  refine ⟨⟨⟨?_, h.1.1.2.min fun _ _ _ _ => Rat.le_refl⟩, h.1.2.truncate h.1.1.2 k⟩, fun S hS => ?_⟩
  · have := h.1.1.1; clear h; grind
  · obtain ⟨whole, small⟩ := h.2 S hS
    simp only [Rat.min_def]
    split
    · exact ⟨whole, small⟩
    · exact ⟨⟨k, rfl⟩, by clear h whole; grind⟩

/-- A rising curve whose ratio `φ x / x` never rises keeps XOS. It need not be concave. -/
theorem XOS.curve (h : XOS n f) {φ : Rat → Rat} (zero : φ 0 = 0)
    (shape : ∀ x y, 0 ≤ x → x ≤ y → φ x ≤ φ y ∧ x * φ y ≤ y * φ x) : XOS n fun S => φ (f S) :=
  xos_of_supports fun S hS => by
    obtain ⟨u, pos, tight, below⟩ := (h.restrict S).support hS
    have nonneg := fun {T} (hT : T < 2 ^ n) => h.valuation.nonneg hT
    have high : ∀ {T}, T < 2 ^ n → 0 ≤ φ (f T) := fun hT => zero ▸ (shape 0 _ Rat.le_refl (nonneg hT)).1
    by_cases flat : f S = 0
    · have none : ∀ T, weight n (fun _ => 0) T = 0 := by simp [weight, sum_zero]
      exact ⟨fun _ => 0, fun _ _ => Rat.le_refl, by rw [none, flat, zero], fun T hT => (none T).symm ▸ high hT⟩
    have large := Rat.lt_of_le_of_ne (nonneg hS) (Ne.symm flat)
    obtain ⟨r, ratio⟩ : ∃ r, r * f S = φ (f S) := ⟨_, Rat.div_mul_cancel flat⟩
    have hr : 0 ≤ r := Rat.le_of_mul_le_mul_right (by simpa [ratio] using high hS) large
    have out : ∀ T, weight n (fun i => r * u i) T = r * weight n u T := fun T => by
      simp only [weight, ← sum_mul]
      exact sum_congr fun i _ => by split <;> simp
    refine ⟨fun i => r * u i, fun i hi => Rat.mul_nonneg hr (pos i hi), by simp [out, tight, ratio], fun T hT => ?_⟩
    obtain ⟨inT, inS, _⟩ := h.valuation.2.around hT hS
    have common := nonneg (inter_lt (B := S) hT)
    have slope := (shape _ _ common inS).2
    rw [out]
    refine Rat.le_trans (Rat.mul_le_mul_of_nonneg_left (below T hT) hr)
      (Rat.le_trans (Rat.le_of_mul_le_mul_left ?_ large) (shape _ _ common inT).1)
    rw [← ratio] at slope
    clear shape below pos out high nonneg ratio; grind

theorem XOS.truncate (h : XOS n f) (pos : 0 ≤ c) : XOS n fun S => min (f S) c :=
  h.curve (φ := (min · c)) (by grind) fun x y hx le => by
    have := Rat.mul_le_mul_of_nonneg_left le pos
    refine ⟨by grind, ?_⟩
    by_cases low : x ≤ c
    · have := Rat.mul_le_mul_of_nonneg_left (show min y c ≤ y by grind) hx
      rw [show min x c = x by grind]; grind
    · rw [show min x c = c by grind, show min y c = c by grind]; grind

/-! ## Curves known at whole loads -/

/-- The total of whole weights on the first `k` items. -/
def load (w : Nat → Nat) (S : Nat) : Nat → Nat
  | 0 => 0
  | k + 1 => load w S k + if S.testBit k then w k else 0

/-- If the steps of a curve never rise, it is submodular in the load. Negate it for a convex one. -/
theorem submodular_of_steps (w : Nat → Nat) {φ : Nat → Rat}
    (steps : ∀ x, x + 2 ≤ load w (2 ^ n - 1) n → φ (x + 2) + φ x ≤ φ (x + 1) + φ (x + 1)) :
    Submodular n fun S => φ (load w S n) := by
  generalize top : load w (2 ^ n - 1) n = total at steps
  have one : ∀ x a, x + a + 1 ≤ total → φ (x + a + 1) + φ x ≤ φ (x + a) + φ (x + 1) := by
    intro x a
    induction a with
    | zero => intro _; rw [Rat.add_comm]; exact Rat.le_refl
    | succ a ih => intro le; have := ih (by omega); have := steps (x + a) le; clear ih steps; grind
  have many : ∀ x a b, x + a + b ≤ total → φ (x + a + b) + φ x ≤ φ (x + a) + φ (x + b) := by
    intro x a b
    induction b with
    | zero => exact fun _ => Rat.le_refl
    | succ b ih =>
      intro le; have := ih (by omega); have := one (x + b) a (by omega); clear ih one steps; grind
  intro A _ B _
  have parts : ∀ k ≤ n, ∃ a b, load w A k = load w (A &&& B) k + a ∧ load w B k = load w (A &&& B) k + b ∧
      load w (A ||| B) k = load w (A &&& B) k + a + b ∧ load w (A ||| B) k ≤ load w (2 ^ n - 1) k := by
    clear one many steps
    intro k
    induction k with
    | zero => exact fun _ => ⟨0, 0, rfl, rfl, rfl, Nat.le_refl _⟩
    | succ k ih =>
      intro hk
      obtain ⟨a, b, _⟩ := ih (by omega)
      refine ⟨a + if A.testBit k && !B.testBit k then w k else 0, b + if B.testBit k && !A.testBit k then w k else 0, ?_⟩
      simp only [load, Nat.testBit_or, Nat.testBit_and, Nat.testBit_two_pow_sub_one, show k < n from hk]
      cases A.testBit k <;> cases B.testBit k <;> simp <;> omega
  obtain ⟨a, b, ha, hb, union, le⟩ := parts n (Nat.le_refl n)
  simpa only [ha, hb, union] using many _ a b (by omega)

/-- The minimum of two lines in one load is concave, and so is that of more. -/
theorem Concave.min {φ ψ : Rat → Rat} (hφ : Concave φ) (hψ : Concave ψ) : Concave fun x => min (φ x) (ψ x) := by
  intro x y t hx hy t0 t1
  have first := hφ x y t hx hy t0 t1
  have second := hψ x y t hx hy t0 t1
  clear hφ hψ
  have rest := (Rat.le_iff_sub_nonneg _ _).1 t1
  have le : ∀ a b : Rat, Min.min a b ≤ a ∧ Min.min a b ≤ b := by clear first second; grind
  have both : ∀ {x a b : Rat}, x ≤ a → x ≤ b → x ≤ Min.min a b := by clear first second le; grind
  have add : ∀ {a b c d : Rat}, a ≤ b → c ≤ d → (1 - t) * a + t * c ≤ (1 - t) * b + t * d := fun ab cd =>
    Rat.le_trans (Rat.add_le_add_right.2 (Rat.mul_le_mul_of_nonneg_left ab rest))
      (Rat.add_le_add_left.2 (Rat.mul_le_mul_of_nonneg_left cd t0))
  exact both (Rat.le_trans (add (le ..).1 (le ..).1) first) (Rat.le_trans (add (le ..).2 (le ..).2) second)

theorem concave_line (a b : Rat) : Concave fun x => a * x + b := by intro x y t _ _ _ _; grind

/-- The indicator that `S` holds all of `T`. -/
theorem all_supermodular (T : Nat) : Supermodular n fun S => if S &&& T = T then 1 else 0 := by
  intro A _ B _
  have inside : ∀ S, S &&& T = T ↔ ∀ i, T.testBit i → S.testBit i := fun S => by
    simp [Nat.eq_iff_testBit_eq]
  have union : A &&& T = T ∨ B &&& T = T → (A ||| B) &&& T = T := by
    simp only [inside, Nat.testBit_or]; clear inside; grind
  have inter : A &&& B &&& T = T ↔ A &&& T = T ∧ B &&& T = T := by
    simp only [inside, Nat.testBit_and]; clear inside union; grind
  by_cases a : A &&& T = T <;> by_cases b : B &&& T = T <;> by_cases u : (A ||| B) &&& T = T <;>
    simp only [inter, a, b, u] at union ⊢ <;> revert union <;> decide +kernel

end Certify
